// Users' text, as text in each format.

#pragma once

#include <string>
#include <string_view>

namespace rulenav {

/// For a terminal: each control character becomes a space.
std::string plain_line(std::string text);

std::string markdown_text(std::string_view text);
/// In braces, so that a leading [ or * is not read as part of the line break before it.
std::string latex_text(std::string_view text);
/// Quoted, and never taken for a formula.
std::string csv_text(std::string_view text);

}  // namespace rulenav
