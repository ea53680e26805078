#pragma once

#include "rulenav/benchmark/benchmark.h"

namespace rulenav {

struct SitingOptions {
  std::optional<Siting> style;      ///< By default the region's.
  std::optional<TrafficSide> side;  ///< By default the style's, or else the region's.
  std::optional<double> width;      ///< Of every street. By default the graph's, or by the seed.
};

/// Sets a benchmark's siting and side of the road, and its streets' widths. Call it before the
/// levels are made, since only what a sign can express is then forbidden.
void lay_out_streets(Benchmark& benchmark, const SitingOptions& options = {});

/// Counts of signs, over all levels.
struct SitingAccount {
  std::size_t drawn = 0;  ///< The style's own, for regulations that restrict the traveller.
  std::size_t moved = 0;  ///< Those of them whose first stand was ambiguous.
  std::size_t added = 0;  ///< Beyond the style's own, so that every rule can be known.
};

/// Replaces each sign at the fixed stand with its regulation's signs, by the benchmark's siting and
/// seed. Pinned ones stay. What is forbidden stays as it was. The code then gives it back, and
/// every rule can be known: see `ambiguities` and Knowability.
SitingAccount site_signs(Benchmark& benchmark);

}  // namespace rulenav
