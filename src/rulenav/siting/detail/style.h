#pragma once

#include "rulenav/benchmark/styles.h"
#include "rulenav/core/random.h"
#include "rulenav/rules/catalogue.h"

namespace rulenav::siting {

/// Metres, drawn evenly.
struct Range {
  double low;
  double high;

  double draw(Random& random) const { return random.uniform(low, high); }
};

/// One road authority's habits. A bare number is a chance.
struct Style {
  Siting name;
  Range lower_edge;
  Range overhead_edge;
  std::vector<double> scales;  ///< Of the designs' usual sizes, each as likely.

  double turn_before;  ///< Otherwise a turn's sign stands beyond its junction.
  Range before;
  double turn_overhead;
  double turn_far_kerb;
  double turn_both_kerbs;

  double closure_far_kerb;
  double closure_both_kerbs;
  double barrier;  ///< For a closure in mid-block.

  double
      arrows_alone;  ///< In place of no-entry, where a one-way street runs on through a junction.
  double arrow_at_mouth;  ///< Beside its no-entry.
  double stacked;         ///< With a sign that forbids nothing.
};

/// For kMixed, one at random.
const Style& style_of(Siting name, Random& random);

/// One of the style's own designs of a category. If it has none, `otherwise`, or else the first.
std::string design_in(const Style& style, const Category& category, Random& random,
                      const std::string& otherwise = {});

}  // namespace rulenav::siting
