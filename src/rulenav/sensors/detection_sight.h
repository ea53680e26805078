#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/mapping/map_options.h"
#include "rulenav/sensors/sight.h"

namespace rulenav {

/// A sight that gives the tracker what the built-in reader might report of a level's signs, from
/// their geometry alone. It is for developing the tracker. The benchmark must outlive it.
std::unique_ptr<Sight> detection_sight(const Benchmark& benchmark, int level,
                                       const TrackerOptions& tracker = {});

}  // namespace rulenav
