#include "rulenav/inject/mixture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace rulenav {
namespace {

/// As in scikit-learn: it keeps a component from closing in on one score.
constexpr double kAddedVariance = 1e-6;
constexpr int kMaxIterations = 2000;
constexpr double kTolerance = 1e-10;

struct Fit {
  Mixture mixture;
  double log_likelihood = -HUGE_VAL;
};

template <class Share>
Gaussian weighted_gaussian(std::span<const double> scores, Share share) {
  double mass = 1e-12;
  double sum = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    mass += share(i);
    sum += share(i) * scores[i];
  }
  double spread = 0;
  for (std::size_t i = 0; i < scores.size(); ++i)
    spread += share(i) * std::pow(scores[i] - sum / mass, 2);
  return {mass / static_cast<double>(scores.size()), sum / mass,
          std::sqrt(spread / mass + kAddedVariance)};
}

/// Starts with the first `low_count` of the sorted scores in the low component.
Fit expectation_maximisation(std::span<const double> scores, std::size_t low_count) {
  std::vector<double> low_share(scores.size(), 0);
  std::fill_n(low_share.begin(), low_count, 1);
  Fit fit;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    fit.mixture.low = weighted_gaussian(scores, [&](std::size_t i) { return low_share[i]; });
    fit.mixture.high = weighted_gaussian(scores, [&](std::size_t i) { return 1 - low_share[i]; });
    const double before = std::exchange(fit.log_likelihood, 0);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const double low = fit.mixture.low.log_density(scores[i]);
      const double high = fit.mixture.high.log_density(scores[i]);
      const double either = std::max(low, high) + std::log1p(std::exp(-std::abs(low - high)));
      low_share[i] = std::exp(low - either);
      fit.log_likelihood += either;
    }
    if (fit.log_likelihood - before < kTolerance * static_cast<double>(scores.size())) break;
  }
  if (fit.mixture.low.mean > fit.mixture.high.mean) std::swap(fit.mixture.low, fit.mixture.high);
  return fit;
}

bool has_two_modes(const Fit& fit, std::span<const double> scores) {
  const Gaussian single = weighted_gaussian(scores, [](std::size_t) { return 1.0; });
  double single_likelihood = 0;
  for (const double score : scores) single_likelihood += single.log_density(score);
  constexpr int kMoreParameters = 3;
  const auto& [low, high, unused] = fit.mixture;
  return scores.size() >= kFewestScoresForTwoModes &&
         2 * (fit.log_likelihood - single_likelihood) > kMoreParameters * std::log(scores.size()) &&
         std::numbers::sqrt2 * (high.mean - low.mean) >
             2 * std::hypot(low.deviation, high.deviation) &&
         // The high mode must hold enough of the scores, or a few outliers would reject the rest.
         high.weight > 0.2;
}

}  // namespace

double Gaussian::log_density(double x) const {
  return std::log(weight / deviation / std::sqrt(2 * std::numbers::pi)) -
         std::pow((x - mean) / deviation, 2) / 2;
}

bool Mixture::rejects(double score) const {
  // The broader component wins in both far tails, so only the stretch between the means counts.
  const double between = std::clamp(score, low.mean, high.mean);
  return two_modes && score < high.mean && low.log_density(between) > high.log_density(between);
}

std::optional<Mixture> fit_mixture(std::span<const double> scores) {
  if (scores.size() < 2) return std::nullopt;
  std::vector<double> sorted(scores.begin(), scores.end());
  std::ranges::sort(sorted);
  Fit best;
  for (const std::size_t tenths : {5, 1, 3, 7}) {
    const Fit fit = expectation_maximisation(sorted, std::max(sorted.size() * tenths / 10, 1UZ));
    if (fit.log_likelihood > best.log_likelihood) best = fit;
  }
  best.mixture.two_modes = has_two_modes(best, sorted);
  return best.mixture;
}

}  // namespace rulenav
