#include "rulenav/metrics/intervals.h"

namespace rulenav {
namespace {

/// Standard deviations that hold kConfidence of a normal distribution.
constexpr double kNormalQuantile = 1.959963984540054;
/// SPD has no limit of its own. An agent that never sets out ends about a route's length from its
/// goal, and the routes of Touchdown and map2seq have some 40 links.
constexpr double kLinksOfARoute = 40;

/// How far an interval reaches from the sample's mean towards a limit that is `room` away.
///
/// Wilson's interval holds each mean m from which the sample's lies within z standard errors, by
/// the variance that m implies. Here that is the variance of the sample after a share w of it has
/// been moved to the limit, so that it has the mean m:
///
///   (w room)^2 = z^2 / count * (1 - w) (variance + w room^2)
///
/// For scores of 0 and 1 the variance is m (1 - m), as in Wilson's own.
double reach_towards(double room, double variance, double count) {
  if (room <= 0) return 0;
  const double k = kNormalQuantile * kNormalQuantile / count;
  const double half_b = k * (room * room - variance) / (2 * room);
  return std::min((half_b + std::sqrt(half_b * half_b + (1 + k) * k * variance)) / (1 + k), room);
}

Estimate estimate_mean(std::span<const Scores> episodes, Metric metric) {
  std::vector<double> scores;
  for (const Scores& episode : episodes) {
    if (is_scored(episode[metric])) scores.push_back(episode[metric]);
  }
  if (scores.empty()) return {kNotScored, kNotScored, kNotScored};
  const auto count = static_cast<double>(scores.size());
  const double mean = std::ranges::fold_left(scores, 0.0, std::plus()) / count;
  double variance = 0;
  for (const double score : scores) variance += (score - mean) * (score - mean) / count;
  return {mean, mean - reach_towards(mean, variance, count),
          mean + reach_towards(ceiling_of(metric, episodes) - mean, variance, count)};
}

}  // namespace

double ceiling_of(Metric metric, std::span<const Scores> episodes) {
  double ceiling = metric == Metric::kSpd ? kLinksOfARoute : 1;
  for (const Scores& episode : episodes) ceiling = std::fmax(ceiling, episode[metric]);
  return ceiling;
}

Estimate estimate_share(std::size_t successes, std::size_t count) {
  const auto trials = static_cast<double>(count);
  const double share = static_cast<double>(successes) / trials;
  const double variance = share * (1 - share);
  return {share, share - reach_towards(share, variance, trials),
          share + reach_towards(1 - share, variance, trials)};
}

PerMetric<Estimate> estimate_means(std::span<const Scores> episodes) {
  PerMetric<Estimate> estimates;
  for (const Metric metric : kMetrics) estimates[metric] = estimate_mean(episodes, metric);
  return estimates;
}

}  // namespace rulenav
