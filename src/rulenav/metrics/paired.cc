#include "rulenav/metrics/paired.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "rulenav/core/parallel.h"
#include "rulenav/core/random.h"

namespace rulenav {
namespace {

/// Scores that are this close are equal.
constexpr double kRoundingOfScores = 1e-9;

/// The chance that fair coins split at least so unevenly.
double sign_test(std::size_t heads, std::size_t tails) {
  const auto tosses = static_cast<double>(heads + tails);
  double log_chance = -tosses * std::numbers::ln2;
  double tail = std::exp(log_chance);
  for (std::size_t fewer = 1; fewer <= std::min(heads, tails); ++fewer) {
    const auto count = static_cast<double>(fewer);
    log_chance += std::log((tosses - count + 1) / count);
    tail += std::exp(log_chance);
  }
  return std::min(2 * tail, 1.0);
}

std::vector<double> gains_over(const std::vector<double>& first,
                               const std::vector<double>& second) {
  return std::views::zip_transform(std::minus(), second, first) | std::ranges::to<std::vector>();
}

}  // namespace

Resampled::Resampled(std::vector<Scores> episodes) : episodes_(std::move(episodes)) {
  for (const Metric metric : kMetrics) {
    means_[metric].resize(kBootstrapResamples);
    flipped_sums_[metric].resize(kBootstrapResamples);
  }
  parallel_for(kBootstrapResamples, [&](std::size_t draw) {
    Random random(0, std::format("paired {}", draw));
    Scores drawn;
    Scores flipped;
    for (const Scores& own : episodes_) {
      const Scores& other = episodes_[random.below(episodes_.size())];
      const double sign = random.chance(0.5) ? 1 : -1;
      for (const Metric metric : kMetrics) {
        drawn[metric] += other[metric] / static_cast<double>(episodes_.size());
        flipped[metric] += sign * own[metric];
      }
    }
    for (const Metric metric : kMetrics) {
      means_[metric][draw] = drawn[metric];
      flipped_sums_[metric][draw] = flipped[metric];
    }
  });
}

PairedDifference Resampled::against(const Resampled& second, Metric metric) const {
  PairedDifference result;
  double total = 0;
  double smallest = HUGE_VAL;
  double largest = 0;
  for (const auto& [own, other] : std::views::zip(episodes_, second.episodes_)) {
    result.first += own[metric];
    result.second += other[metric];
    const double gain = other[metric] - own[metric];
    if (std::abs(gain) < kRoundingOfScores) continue;
    total += gain;
    ++(gain > 0 ? result.higher : result.lower);
    smallest = std::min(smallest, std::abs(gain));
    largest = std::max(largest, std::abs(gain));
  }
  const auto count = static_cast<double>(std::max(episodes_.size(), 1UZ));
  result.first /= count;
  result.second /= count;
  if (largest == 0) return result;

  std::vector<double> gains = gains_over(means_[metric], second.means_[metric]);
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(gains, gains.begin() + static_cast<std::ptrdiff_t>(rank));
    // So that a bound of 0 does not come out on either side of it.
    return std::abs(gains[rank]) < kRoundingOfScores ? 0 : gains[rank];
  };
  result.difference = {total / count, ranked(kBootstrapTail),
                       ranked(kBootstrapResamples - 1 - kBootstrapTail)};
  if (largest - smallest < kRoundingOfScores) {
    result.p_value = sign_test(result.higher, result.lower);
    return result;
  }
  const auto as_extreme = std::ranges::count_if(
      gains_over(flipped_sums_[metric], second.flipped_sums_[metric]),
      [&](double sum) { return std::abs(sum) > std::abs(total) - kRoundingOfScores; });
  result.p_value = static_cast<double>(as_extreme + 1) / (kBootstrapResamples + 1);
  return result;
}

}  // namespace rulenav
