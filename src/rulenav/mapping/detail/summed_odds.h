#pragma once

#include <algorithm>

#include "rulenav/detection/odds.h"

namespace rulenav::mapping {

/// Pixels. The reader names a larger sign no better, so in a survey all such views count alike.
inline constexpr double kWellReadPixels = 22;

/// It leaves the odds unsorted.
inline void add_to(Odds& odds, const Category* category, double chance) {
  const auto guess = std::ranges::find(odds, category, &Guess::category);
  (guess != odds.end() ? *guess : odds.emplace_back(category)).chance += chance;
}

}  // namespace rulenav::mapping
