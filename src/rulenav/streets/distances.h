#pragma once

#include <span>
#include <vector>

#include "rulenav/streets/chains.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

/// Links between two nodes on the undirected graph, less the node `removed`; or kUnreachable.
Hops distance_between(const Graph& graph, NodeId a, NodeId b, NodeId removed = {});

/// Undirected distances from each node of one list to each node of another.
class DistanceTable {
 public:
  DistanceTable(const Chains& chains, std::span<const NodeId> rows,
                std::span<const NodeId> columns);

  Hops operator()(std::size_t row, std::size_t column) const;

 private:
  /// Their `ends` index the rows and columns of `between_anchors_`.
  std::vector<Chains::Spot> rows_;
  std::vector<Chains::Spot> columns_;
  std::vector<std::vector<Hops>> between_anchors_;
};

/// The nodes within `radius` links of any of `centres`, nearest first.
std::vector<NodeId> nodes_near(const Graph& graph, std::span<const NodeId> centres, Hops radius);

}  // namespace rulenav
