#pragma once

#include <cstdint>
#include <span>

#include "rulenav/metrics/metrics.h"

namespace rulenav {

inline constexpr std::size_t kBootstrapResamples = 2'000;
inline constexpr double kConfidence = 0.95;
/// So many resamples lie beyond each end of an interval.
inline constexpr auto kBootstrapTail =
    static_cast<std::size_t>(kBootstrapResamples * (1 - kConfidence) / 2);

struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// Means with percentile-bootstrap intervals, resampling episodes. With no episodes, zeros.
PerMetric<Estimate> estimate_means(std::span<const Scores> episodes, std::uint64_t seed);

}  // namespace rulenav
