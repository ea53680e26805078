#include "rulenav/metrics/bootstrap.h"

#include <algorithm>
#include <format>

#include "rulenav/core/parallel.h"
#include "rulenav/core/random.h"

namespace rulenav {
namespace {

template <class Draw>
Scores mean_of(std::size_t count, const Draw& draw) {
  Scores total;
  for (std::size_t i = 0; i < count; ++i) {
    const Scores& scores = draw(i);
    for (const Metric metric : kMetrics) total[metric] += scores[metric];
  }
  for (const Metric metric : kMetrics) total[metric] /= static_cast<double>(count);
  return total;
}

}  // namespace

PerMetric<Estimate> estimate_means(std::span<const Scores> episodes, std::uint64_t seed) {
  PerMetric<Estimate> estimates;
  if (episodes.empty()) return estimates;
  const Scores mean = mean_of(episodes.size(), [&](std::size_t i) { return episodes[i]; });
  std::vector<Scores> resampled(kBootstrapResamples);
  parallel_for(resampled.size(), [&](std::size_t i) {
    Random random(seed, std::format("bootstrap {}", i));
    resampled[i] = mean_of(episodes.size(), [&](std::size_t) { return random.pick(episodes); });
  });

  for (const Metric metric : kMetrics) {
    std::ranges::sort(resampled, {}, [&](const Scores& scores) { return scores[metric]; });
    estimates[metric] = {mean[metric], resampled[kBootstrapTail][metric],
                         resampled[kBootstrapResamples - 1 - kBootstrapTail][metric]};
  }
  return estimates;
}

}  // namespace rulenav
