#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "rulenav/core/files.h"
#include "rulenav/core/parallel.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

struct BetweennessOptions {
  /// Estimates from this many junctions and dead ends, each with the street nodes that leave
  /// through it. 0 takes them all, which is exact; its time grows with the square of the graph.
  std::size_t samples = 0;
  std::uint64_t seed = 0;
  /// The folder where a long job keeps its progress until it ends; empty for none.
  fs::path checkpoints = cache_folder() / "unfinished";
  std::chrono::seconds checkpoint_interval{10};
};

/// For each node, the share of the shortest paths between other nodes that pass through it, on the
/// undirected graph, averaged over all pairs.
std::vector<double> betweenness(const Graph& graph, const BetweennessOptions& options = {},
                                const Progress& progress = {});

}  // namespace rulenav
