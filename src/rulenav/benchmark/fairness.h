#pragma once

#include "rulenav/benchmark/benchmark.h"

namespace rulenav {

/// A level is fair if the code, applied to its signs, gives back its regulations. This has a node
/// for each regulation that the code does not recover, and for each legal move that it forbids.
std::vector<NodeId> ambiguities(const Benchmark& benchmark, const StreetPlan& plan,
                                const Rules& rules);

}  // namespace rulenav
