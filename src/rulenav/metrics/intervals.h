#pragma once

#include <span>

#include "rulenav/metrics/metrics.h"

namespace rulenav {

inline constexpr double kConfidence = 0.95;

struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// The highest score that an interval allows for in an episode that was not played. The lowest is
/// 0.
double ceiling_of(Metric metric, std::span<const Scores> episodes);

/// Wilson's.
Estimate estimate_share(std::size_t successes, std::size_t count);

/// Means with Wilson's score intervals. Episodes that are not scored in a metric are left out of
/// it, and with none left all three numbers are kNotScored.
PerMetric<Estimate> estimate_means(std::span<const Scores> episodes);

}  // namespace rulenav
