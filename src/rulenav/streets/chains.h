#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "rulenav/streets/graph.h"

namespace rulenav {

/// A distance in links.
using Hops = std::int32_t;
/// Larger than any distance, and safe to add to.
inline constexpr Hops kUnreachable = std::numeric_limits<Hops>::max() / 4;

/// The undirected graph with its runs of two-link nodes contracted. Streets have a junction every
/// twenty nodes or so, and searches on this form are that much faster, and still exact.
///
/// Nodes are renumbered into slots: first the anchors, where chains end, then the inner nodes of
/// each chain in order. Between two inner nodes of a chain, the one shortest path is along it.
class Chains {
 public:
  using Slot = std::uint32_t;

  /// A chain as seen from one of its ends.
  struct Arc {
    Slot far_end;
    Hops length;  ///< In links: one more than its inner nodes.
    Slot first;   ///< The inner node next to the near end.
    int stride;   ///< +1 or -1.

    /// The inner node `hops` links from the near end.
    Slot inner(Hops hops) const { return first + (hops - 1) * stride; }
  };

  /// Where a node lies: `hops[i]` links from the anchor `ends[i]`. An anchor is both its own ends.
  struct Spot {
    std::array<Slot, 2> ends;
    std::array<Hops, 2> hops;
    Slot chain;  ///< Equal for inner nodes of one chain, and for no other pair.
  };

  explicit Chains(const Graph& graph);

  std::size_t size() const { return nodes_.size(); }
  std::size_t anchor_count() const { return arcs_.size(); }
  NodeId node(Slot slot) const { return nodes_[slot]; }
  const Spot& spot(NodeId node) const { return spots_[node.index()]; }
  std::span<const Arc> arcs(Slot anchor) const { return arcs_[anchor]; }

 private:
  std::vector<NodeId> nodes_;
  std::vector<Spot> spots_;
  std::vector<std::vector<Arc>> arcs_;
};

/// Dijkstra's search over the anchors. Reuse it: a query costs only what it visits.
class AnchorSearch {
 public:
  /// Settles anchors nearest first, until all `targets` are settled; with no targets, all anchors.
  void run(const Chains& chains, Chains::Slot source, std::span<const Chains::Slot> targets = {});

  Hops distance(Chains::Slot anchor) const { return distance_[anchor]; }
  /// The number of shortest paths.
  double paths(Chains::Slot anchor) const { return paths_[anchor]; }
  std::span<const Chains::Slot> settled() const { return settled_; }

 private:
  std::vector<Hops> distance_;
  std::vector<double> paths_;
  std::vector<bool> wanted_;
  std::vector<Chains::Slot> settled_;
  std::vector<Chains::Slot> touched_;
  /// Anchors waiting, by distance modulo the number of buckets.
  std::vector<std::vector<Chains::Slot>> buckets_;
};

}  // namespace rulenav
