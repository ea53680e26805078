#pragma once

#include <vector>

#include "rulenav/metrics/bootstrap.h"

namespace rulenav {

/// How a second run differs from a first in one metric, on the same episodes.
struct PairedDifference {
  double first = 0;  ///< Its mean, as is the next.
  double second = 0;
  Estimate difference;
  double p_value = 1;      ///< Two-sided, for the hypothesis that the runs are exchangeable.
  std::size_t higher = 0;  ///< Episodes in which the second is.
  std::size_t lower = 0;
};

/// The scores of some episodes, resampled. The draws depend only on how many there are, and means
/// are linear, so one resampling of a run serves all its comparisons.
class Resampled {
 public:
  explicit Resampled(std::vector<Scores> episodes);

  /// `second` has the same episodes, in the same order. The interval is a percentile bootstrap's.
  /// The p-value is from random flips of the differences' signs, or is exact (McNemar's) where all
  /// the differences are of one size.
  PairedDifference against(const Resampled& second, Metric metric) const;

 private:
  std::vector<Scores> episodes_;
  PerMetric<std::vector<double>> means_;         ///< Of episodes drawn with replacement.
  PerMetric<std::vector<double>> flipped_sums_;  ///< With a random sign for each episode.
};

}  // namespace rulenav
