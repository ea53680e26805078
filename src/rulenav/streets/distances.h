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

/// Undirected distances from every node to one. The chains must outlive it.
class DistancesTo {
 public:
  DistancesTo(const Chains& chains, NodeId goal);

  Hops from(NodeId node) const;
  std::size_t bytes() const { return from_anchors_.size() * sizeof(Hops); }

 private:
  const Chains* chains_;
  Chains::Spot goal_;
  std::vector<Hops> from_anchors_;
};

/// The nodes within `radius` links of any of `centres`, nearest first.
std::vector<NodeId> nodes_near(const Graph& graph, std::span<const NodeId> centres, Hops radius);

}  // namespace rulenav
