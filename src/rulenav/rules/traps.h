#pragma once

#include "rulenav/rules/move_mask.h"

namespace rulenav {

/// Where legal driving can lead for good. A *sink* is a set of links that one can drive round and
/// round, or end on, but never leave. Wherever one is, some sink can be reached, so a goal stays in
/// reach just if every sink that one can get to has it. The graph and the mask must outlive it.
class Traps {
 public:
  /// A link, with what the mask must know of the way to it.
  using State = std::pair<LinkId, Trail>;

  Traps(const Graph& graph, const MoveMask& mask);

  /// A state in each sink that can be reached from the start, and that lacks the goal.
  std::vector<State> between(NodeId start, NodeId goal) const;
  /// The *main part* is the largest set of links that all lead to each other. This gives a state in
  /// each other sink that it leads to.
  std::vector<State> off_the_main_part() const;
  /// Whether one is in the main part however one comes to the node.
  bool is_in_main_part(NodeId node) const;

 private:
  using Index = std::uint32_t;

  Index index_of(LinkId link, Trail trail);
  void find_parts();
  std::vector<Index> sinks_from(std::vector<Index> parts) const;

  const Graph* graph_;
  const MoveMask* mask_;
  /// First each link as one who starts with it takes it, and then those with other trails.
  std::vector<State> states_;
  std::map<State, Index> with_trails_;
  std::vector<Index> first_next_;
  std::vector<Index> next_;

  // The strongly connected components.
  std::vector<Index> part_of_;
  std::vector<Index> member_of_;                ///< One state of each.
  std::vector<std::pair<Index, Index>> leads_;  ///< From part to part, in order.
  std::vector<std::pair<NodeId, Index>> ends_;  ///< The parts that reach each node, in order.
  Index main_ = 0;
};

}  // namespace rulenav
