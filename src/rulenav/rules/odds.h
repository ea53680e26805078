#pragma once

#include <span>
#include <vector>

#include "rulenav/rules/catalogue.h"

namespace rulenav {

/// One thing that a sign may be.
struct Guess {
  const Category* category = nullptr;  ///< None for a sign that the catalogue lacks.
  double chance = 0;
};

/// As outputs name it.
inline std::string name_or_unknown(const Category* category) {
  return category != nullptr ? category->name : "unknown";
}

/// The likeliest first. What they leave of 1 is spread over all else, such as being no sign.
using Odds = std::vector<Guess>;

/// The odds after several independent views, each of which counts by its weight, from 0 to 1. Views
/// that agree make each other surer.
Odds pooled(std::span<const std::pair<const Odds*, double>> views);

/// The chance that the sign forbids the traveller a move, as seen by one who faces it.
double risk_of(const Odds& odds, Traveller traveller, Manoeuvre move);

}  // namespace rulenav
