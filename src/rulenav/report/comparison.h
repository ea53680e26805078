#pragma once

#include <map>

#include "rulenav/metrics/paired.h"
#include "rulenav/report/run_results.h"

namespace rulenav {

/// Two runs, paired by episode.
struct Comparison {
  const RunResults* first;
  const RunResults* second;
  /// The indices, in each, of the episodes that they share.
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  PerMetric<PairedDifference> metrics;
};

/// Compares runs, and resamples each only once. They must outlive it and its results.
class Comparer {
 public:
  Comparison compare(const RunResults& first, const RunResults& second);

 private:
  using Selection = std::pair<const RunResults*, std::vector<std::size_t>>;
  const Resampled& resampled(const Selection& episodes);

  std::map<Selection, Resampled> resampled_;
};

/// Refuses runs that share no episode.
Comparison compare_runs(const RunResults& first, const RunResults& second);

/// With each episode whose scores changed.
Json to_json(const Comparison& comparison);
/// With the episodes that were gained and lost.
std::string comparison_text(const Comparison& comparison);

}  // namespace rulenav
