#include "rulenav/osm/surveyed_signs.h"

#include <ranges>

namespace rulenav::osm {
namespace {

/// Each category with its codes.
constexpr auto kSignCodes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"no-entry", "FI:331 FI:C17 DE:267 FR:B1 GB:616 US:R5-1"},
     {"no-vehicles", "FI:311 FI:C1 DE:250 FR:B0 GB:617"},
     {"no-motor-vehicles", "FI:312 FI:C2 DE:260 FR:B7a FR:B7b GB:619"},
     {"no-cars", "DE:251"},
     {"no-lorries", "DE:253 FR:B8"},
     {"no-bicycles", "FI:C11 FI:C12 DE:254 FR:B9b"},
     {"no-pedestrians", "FI:C13 DE:259 FR:B9a"},
     {"no-left", "FI:332 FI:C18 FR:B2a GB:613 US:R3-2"},
     {"no-right", "FI:333 FI:C19 FR:B2b GB:612 US:R3-1"},
     {"no-u-turn", "FI:334 FI:C20 DE:272 FR:B2c GB:614 US:R3-4"},
     {"no-left-or-u-turn", "US:R3-18"},
     {"no-turns", "US:R3-3"},
     {"straight-only", "FI:412 FI:D1.3 DE:209-30 FR:B21b"},
     {"left-only",
      "FI:411[left] FI:413[left] FI:D1.2 FI:D1.5 DE:209-10 DE:211-10 FR:B21-2 FR:B21c2"},
     {"right-only",
      "FI:411[right] FI:413[right] FI:D1.1 FI:D1.4 DE:209 DE:209-20 DE:211 DE:211-20 FR:B21-1 "
      "FR:B21c1"},
     {"straight-or-left", "FI:414[left] FI:D1.7 DE:214-10 FR:B21d2"},
     {"straight-or-right", "FI:414[right] FI:D1.6 DE:214 DE:214-20 FR:B21d1"},
     {"left-or-right", "FI:415 FI:D1.8 DE:214-30 FR:B21e"},
     {"one-way-left",
      "FI:551[left] FI:E14.2[left] DE:220-10 US:R6-1L US:R6-2L US:R6-1[left] US:R6-2[left]"},
     {"one-way-right",
      "FI:551[right] FI:E14.2[right] DE:220-20 US:R6-1R US:R6-2R US:R6-1[right] "
      "US:R6-2[right]"}});

/// Empty for any other sign. Words in brackets count only where they tell two categories apart.
std::string_view category_of_code(const std::string& code) {
  for (const std::string& form : {code, code.substr(0, code.find('['))}) {
    for (const auto& [category, codes] : kSignCodes) {
      for (const auto known : std::views::split(codes, ' ')) {
        if (folded(std::string_view(known)) == folded(form)) return category;
      }
    }
  }
  return {};
}

/// In "DE:267,1022-10" the country holds for the later codes too.
std::vector<std::string> codes_in(std::string value) {
  std::ranges::replace(value, ',', ';');
  std::vector<std::string> codes;
  std::string country;
  for (const auto piece : std::views::split(value, ';')) {
    std::string_view code = trimmed(std::string_view(piece));
    if (code.size() > 2 && code[2] == ':') {
      country = code.substr(0, 3);
      code.remove_prefix(3);
    }
    codes.push_back(country + std::string(code));
  }
  return codes;
}

/// In degrees, or as a point of the compass.
std::optional<Heading> facing_in(std::string_view direction) {
  constexpr Names<16> kPoints{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                              "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
  const auto* point = std::ranges::find(kPoints, folded(direction));
  if (point != kPoints.end()) return Heading(22.5 * static_cast<double>(point - kPoints.begin()));
  return parse_number(direction).transform([](double degrees) { return Heading(degrees); });
}

}  // namespace

Survey survey_of(const Extract& extract) {
  Survey survey;
  for (const auto& [node, tags] : extract.traffic_signs()) {
    const std::optional<LatLng> position = extract.location(node);
    for (const auto& [key, value] : tags.entries()) {
      // A post with several signs has traffic_sign:2 and so on.
      if (!position || !key.starts_with("traffic_sign") || key.starts_with("traffic_signal") ||
          key.ends_with(":direction"))
        continue;
      for (const std::string& code : codes_in(value)) {
        const std::string_view category = category_of_code(code);
        if (category.empty()) {
          ++survey.unknown_codes[code];
        } else {
          survey.signs.push_back({*position, std::string(category), facing_in(tags["direction"])});
        }
      }
    }
  }
  return survey;
}

}  // namespace rulenav::osm
