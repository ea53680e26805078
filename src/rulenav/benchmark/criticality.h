#pragma once

#include <span>
#include <string>
#include <vector>

#include "rulenav/benchmark/betweenness.h"
#include "rulenav/sim/episode.h"

namespace rulenav {

/// How much a node matters to the routes, as the paper's release computes it.
struct Criticality {
  NodeId node;
  std::size_t degree = 0;
  double betweenness = 0;
  /// The mean growth of the routes' start-to-goal distance without this node, over the routes that
  /// stay connected. Infinite if none does.
  double path_dependence = 0;
  std::size_t path_frequency = 0;
  /// The mean of the four terms, each scaled to [0, 1], with path dependence negated.
  double score = 0;
};

/// Scores the nodes that lie on some route, highest first.
std::vector<Criticality> criticality(const Graph& graph, std::span<const Episode> episodes,
                                     const BetweennessOptions& options = {},
                                     const Progress& progress = {});

std::string criticality_tsv(std::span<const Criticality> scores, const Graph& graph);

}  // namespace rulenav
