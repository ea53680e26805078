// The offline pages. Each is one file, with its style, its script and its data.

#pragma once

#include "rulenav/core/json.h"

namespace rulenav {

/// Fills the slots of a page's HTML. `data` is JSON, and may hold users' text.
std::string filled_page(std::string_view title, std::string_view body, std::string_view style,
                        std::string_view script, std::string_view data);

/// review.html, of a Review's `page`.
std::string review_html(const Json& data);

}  // namespace rulenav
