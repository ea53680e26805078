#include "rulenav/metrics/paired.h"

#include "rulenav/core/parallel.h"
#include "rulenav/core/random.h"

namespace rulenav {
namespace {

/// Scores that are this close are equal.
constexpr double kRoundingOfScores = 1e-9;

constexpr std::size_t kDraws = 2'000;
/// The chance that lies beyond each end of an interval.
constexpr double kTail = (1 - kConfidence) / 2;

/// The chance that fair coins give at most so many tails, in `heads` + `tails` tosses.
double sign_test(std::size_t heads, std::size_t tails) {
  const auto tosses = static_cast<double>(heads + tails);
  double log_chance = -tosses * std::numbers::ln2;
  double tail = std::exp(log_chance);
  for (std::size_t fewer = 1; fewer <= tails; ++fewer) {
    const auto count = static_cast<double>(fewer);
    log_chance += std::log((tosses - count + 1) / count);
    tail += std::exp(log_chance);
  }
  return tail;
}

struct LowerEnd {
  double bound;
  double p_value;  ///< One-sided: the chance that a draw is 0 or less.
};

/// From draws of a mean gain. Where the p-value is known exactly, the draws on each side of 0 are
/// weighed to fit it, so that chance cannot put the bound on the other side.
LowerEnd lower_end(std::vector<double> draws, std::optional<double> exact_p_value) {
  const auto gains = std::ranges::partition(draws, [](double draw) { return draw <= 0; });
  const std::span<double> losses(draws.begin(), gains.begin());
  const double p_value =
      exact_p_value.value_or(static_cast<double>(losses.size() + 1) / (kDraws + 1));
  const auto quantile = [](std::span<double> values, double share) {
    if (values.empty()) return 0.0;
    const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, values.begin() + rank);
    return values[rank];
  };
  return {p_value < kTail ? quantile(gains, (kTail - p_value) / (1 - p_value))
                          : quantile(losses, kTail / p_value),
          p_value};
}

}  // namespace

Resampled::Resampled(std::vector<Scores> episodes)
    : episodes_(std::move(episodes)), extra_weights_(kDraws), total_weights_(kDraws) {
  for (const Metric metric : kMetrics) weighted_sums_[metric].resize(kDraws);
  parallel_for(kDraws, [&](std::size_t draw) {
    Random random(0, formatted("paired {}", draw));
    const auto exponential = [&] { return -std::log(1 - random.uniform()); };
    double total = extra_weights_[draw] = exponential();
    Scores sums;
    for (const Scores& scores : episodes_) {
      const double weight = exponential();
      total += weight;
      for (const Metric metric : kMetrics) sums[metric] += weight * scores[metric];
    }
    total_weights_[draw] = total;
    for (const Metric metric : kMetrics) weighted_sums_[metric][draw] = sums[metric];
  });
}

PairedDifference Resampled::against(const Resampled& second, Metric metric) const {
  const double widest =
      std::max(ceiling_of(metric, episodes_), ceiling_of(metric, second.episodes_));
  PairedDifference result;
  double total = 0;
  bool all_or_nothing = true;
  for (const auto& [own, other] : std::views::zip(episodes_, second.episodes_)) {
    result.first += own[metric];
    result.second += other[metric];
    const double gain = other[metric] - own[metric];
    if (std::abs(gain) < kRoundingOfScores) continue;
    total += gain;
    ++(gain > 0 ? result.higher : result.lower);
    all_or_nothing = all_or_nothing && std::abs(gain) > widest - kRoundingOfScores;
  }
  const auto count = static_cast<double>(std::max(episodes_.size(), 1UZ));
  result.first /= count;
  result.second /= count;

  // The upper end is the lower one of the opposite gain.
  const auto end_for = [&](double sign, std::size_t wins, std::size_t losses) {
    std::vector<double> draws(kDraws);
    for (std::size_t i = 0; i < kDraws; ++i) {
      const double sum = second.weighted_sums_[metric][i] - weighted_sums_[metric][i];
      draws[i] = (sign * sum - widest * extra_weights_[i]) / total_weights_[i];
    }
    return lower_end(std::move(draws),
                     all_or_nothing ? std::optional(sign_test(wins, losses)) : std::nullopt);
  };
  const LowerEnd low = end_for(1, result.higher, result.lower);
  const LowerEnd high = end_for(-1, result.lower, result.higher);
  result.difference = {total / count, low.bound, -high.bound};
  result.p_value = std::min(2 * std::min(low.p_value, high.p_value), 1.0);
  return result;
}

}  // namespace rulenav
