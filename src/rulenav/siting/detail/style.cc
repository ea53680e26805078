#include "rulenav/siting/detail/style.h"

#include <algorithm>

namespace rulenav::siting {
namespace {

// Heights, sizes and the kinds of place follow the manuals of docs/siting.md. Those give no
// frequencies, so the chances are estimates.
const std::vector<Style>& all_styles() {
  static const std::vector<Style> kStyles{{.name = Siting::kUs,
                                           .lower_edge = {2.1, 2.7},
                                           .overhead_edge = {5.2, 5.8},
                                           .scales = {0.87, 1.09, 1.09, 1.31},
                                           .turn_before = 0.3,
                                           .before = {4.5, 12},
                                           .turn_overhead = 0.35,
                                           .turn_far_kerb = 0.45,
                                           .turn_both_kerbs = 0.15,
                                           .closure_far_kerb = 0.1,
                                           .closure_both_kerbs = 0.5,
                                           .barrier = 0.3,
                                           .arrows_alone = 0.7,
                                           .arrow_at_mouth = 0.7,
                                           .stacked = 0.3},
                                          {.name = Siting::kEurope,
                                           .lower_edge = {2.0, 2.5},
                                           .overhead_edge = {4.5, 5.2},
                                           .scales = {0.7, 1, 1, 1.25},
                                           .turn_before = 0.75,
                                           .before = {5, 25},
                                           .turn_overhead = 0.05,
                                           .turn_far_kerb = 0.1,
                                           .turn_both_kerbs = 0.15,
                                           .closure_far_kerb = 0.1,
                                           .closure_both_kerbs = 0.4,
                                           .barrier = 0.3,
                                           .arrows_alone = 0.3,
                                           .arrow_at_mouth = 0,
                                           .stacked = 0.35},
                                          {.name = Siting::kUk,
                                           .lower_edge = {2.1, 2.3},
                                           .overhead_edge = {5.1, 5.7},
                                           .scales = {0.75, 1, 1, 1.25},
                                           .turn_before = 0.7,
                                           .before = {4.5, 20},
                                           .turn_overhead = 0,
                                           .turn_far_kerb = 0.2,
                                           .turn_both_kerbs = 0.4,
                                           .closure_far_kerb = 0.3,
                                           .closure_both_kerbs = 0.85,
                                           .barrier = 0.3,
                                           .arrows_alone = 0.3,
                                           .arrow_at_mouth = 0,
                                           .stacked = 0.2},
                                          {.name = Siting::kEastAsia,
                                           .lower_edge = {1.8, 2.5},
                                           .overhead_edge = {4.5, 5},
                                           .scales = {0.83, 1, 1, 1.33},
                                           .turn_before = 0.7,
                                           .before = {5, 30},
                                           .turn_overhead = 0.4,
                                           .turn_far_kerb = 0.05,
                                           .turn_both_kerbs = 0.05,
                                           .closure_far_kerb = 0.1,
                                           .closure_both_kerbs = 0.25,
                                           .barrier = 0.3,
                                           .arrows_alone = 0.2,
                                           .arrow_at_mouth = 0.2,
                                           .stacked = 0.45},
                                          {.name = Siting::kLatinAmerica,
                                           .lower_edge = {2.0, 2.8},
                                           .overhead_edge = {4.8, 5.6},
                                           .scales = {0.83, 1, 1, 1.25},
                                           .turn_before = 0.55,
                                           .before = {4.5, 15},
                                           .turn_overhead = 0.2,
                                           .turn_far_kerb = 0.25,
                                           .turn_both_kerbs = 0.1,
                                           .closure_far_kerb = 0.2,
                                           .closure_both_kerbs = 0.25,
                                           .barrier = 0.3,
                                           .arrows_alone = 0.4,
                                           .arrow_at_mouth = 0.6,
                                           .stacked = 0.25}};
  return kStyles;
}

/// CityNav-Rules numbers the German designs first, then the Belgian, then the Chinese.
constexpr int kFirstChineseDesign = 119;

bool is_of(const Design& design, Siting style) {
  const std::optional<int> id = design.citynav_id();
  if (style == Siting::kUs) return design.id.starts_with("us-");
  if (style == Siting::kEastAsia) return id >= kFirstChineseDesign || design.id.starts_with("eu-");
  return (id && *id < kFirstChineseDesign) ||
         design.id.starts_with(style == Siting::kLatinAmerica ? "latam-" : "eu-");
}

}  // namespace

const Style& style_of(Siting name, Random& random) {
  // The UK's is left out of the mixture, so that it can test what was developed on the others.
  if (name == Siting::kMixed) {
    name = random.pick(
        std::array{Siting::kUs, Siting::kEurope, Siting::kEastAsia, Siting::kLatinAmerica});
  }
  return *std::ranges::find(all_styles(), name, &Style::name);
}

std::string design_in(const Style& style, const Category& category, Random& random,
                      const std::string& otherwise) {
  // A design that a user has added is theirs to keep.
  static const Catalogue kBuiltIn = Catalogue::built_in();
  if (!otherwise.empty() && kBuiltIn.find_design(otherwise) == nullptr) return otherwise;
  std::vector<std::string> own;
  for (const Design& design : category.designs) {
    if (is_of(design, style.name)) own.push_back(design.id);
  }
  if (!own.empty()) return random.pick(own);
  return otherwise.empty() ? category.designs.front().id : otherwise;
}

}  // namespace rulenav::siting
