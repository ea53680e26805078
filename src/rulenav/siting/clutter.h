#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/sim/clutter.h"

namespace rulenav {

/// By the benchmark's seed. No van makes a rule unknowable.
Clutter clutter_of(const Benchmark& benchmark, int level);

}  // namespace rulenav
