#pragma once

#include "rulenav/mapping/street_memory.h"
#include "rulenav/streets/graph.h"

namespace rulenav::mapping {

/// Follows a robot on a street map, and puts the streets round it into its memory before it has
/// driven them. The graph must outlive it.
class GivenStreets {
 public:
  GivenStreets(const Graph& graph, NodeId start) : graph_(&graph), node_(start) {}

  /// Stands for StreetMemory::arrive. The exits must be in the graph's order.
  void arrive(StreetMemory& memory, const Arrival& arrival);

 private:
  PlaceIndex place_of(NodeId node, StreetMemory& memory);

  const Graph* graph_;
  NodeId node_;
  /// The graph's north and origin, on the memory's map. The first place sets them.
  std::optional<Pose> map_from_graph_;
  std::size_t generation_ = 0;
  std::unordered_map<NodeId, PlaceIndex> places_;
};

}  // namespace rulenav::mapping
