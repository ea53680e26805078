#include "rulenav/rules/odds.h"

#include <algorithm>
#include <cmath>

namespace rulenav {
namespace {

/// The probability that a view leaves unassigned is spread over this many other categories.
constexpr double kRivals = 10;
/// So that one view cannot veto all the others.
constexpr double kLeastChance = 1e-3;

double chance_of_a_rival(const Odds& odds) {
  double left = 1;
  for (const Guess& guess : odds) left -= guess.chance;
  return std::max(left / kRivals, kLeastChance);
}

/// Of a category that only other views name. However unsure this view is, it prefers its own.
double chance_of_a_named_rival(const Odds& odds) {
  const double likeliest = odds.empty() ? 1 : odds.front().chance;
  return std::max(std::min(chance_of_a_rival(odds), likeliest / 2), kLeastChance);
}

}  // namespace

Odds pooled(std::span<const std::pair<const Odds*, double>> views) {
  if (views.size() == 1) return *views.front().first;
  Odds all;
  double total = kRivals;
  for (const auto& [odds, weight] : views) {
    total *= std::pow(chance_of_a_rival(*odds), weight);
    for (const Guess& guess : *odds) {
      if (!std::ranges::contains(all, guess.category, &Guess::category))
        all.push_back({guess.category, 1});
    }
  }
  for (Guess& guess : all) {
    for (const auto& [odds, weight] : views) {
      const auto own = std::ranges::find(*odds, guess.category, &Guess::category);
      guess.chance *= std::pow(
          own == odds->end() ? chance_of_a_named_rival(*odds) : std::max(own->chance, kLeastChance),
          weight);
    }
    total += guess.chance;
  }
  for (Guess& guess : all) guess.chance /= total;
  std::ranges::stable_sort(all, std::greater(), &Guess::chance);
  return all;
}

double risk_of(const Odds& odds, Traveller traveller, Manoeuvre move) {
  double risk = 0;
  for (const auto& [category, chance] : odds) {
    if (category != nullptr && category->restricts(traveller) && !category->allows.contains(move))
      risk += chance;
  }
  return risk;
}

}  // namespace rulenav
