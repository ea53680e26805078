#include "rulenav/report/page.h"

#include <embedded.h>

#include "rulenav/core/text.h"

namespace rulenav {

std::string filled_page(std::string_view title, std::string_view body, std::string_view style,
                        std::string_view script, std::string_view data) {
  std::string page = std::string(embedded::head_html()).append(body);
  const auto fill = [&](std::string_view slot, std::string_view text) {
    page.replace(page.find(slot), slot.size(), text);
  };
  fill("{{title}}", title);
  fill("{{style}}", style);
  fill("{{script}}", script);
  // With no "<" in it, users' text cannot end the script element.
  std::string safe;
  for (std::size_t at = 0; (at = data.find('<')) != std::string_view::npos;
       data.remove_prefix(at + 1))
    safe.append(data.substr(0, at)).append("\\u003c");
  // Last, since users' text may look like a slot.
  fill("{{data}}", safe.append(data));
  return page;
}

std::string review_html(const Json& data) {
  return filled_page("review", embedded::review_html(),
                     joined(std::array{embedded::page_css(), embedded::review_css()}, "\n"),
                     joined(std::array{embedded::elements_js(), embedded::streets_js(),
                                       embedded::review_map_js(), embedded::review_js()},
                            "\n"),
                     json_text(data));
}

}  // namespace rulenav
