#pragma once

#include "rulenav/streets/intersections.h"

namespace rulenav::streets {

/// The graph, cut at each node that has not two neighbours. Each run of nodes is given one way.
/// Only their nodes, points, metres, links and kerbs are set.
std::vector<Street> runs_of(const Graph& graph);

/// The same, the other way.
Street reversed(const Graph& graph, const Street& run);

/// By node: a junction that stands for all those of its intersection. None in mid-block.
std::vector<NodeId> join_junctions(const Graph& graph, std::span<const Street> runs);

/// Whether a run between two junctions of one intersection lies within it.
bool stays_within(const Graph& graph, const Street& run);

}  // namespace rulenav::streets
