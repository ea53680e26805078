#pragma once

#include <vector>

#include "rulenav/rules/move_mask.h"
#include "rulenav/shield/planner.h"

namespace rulenav {

/// The one planner that is also given the street graph and its start on it, but never the rules.
/// It takes the shortest way that the signs seen so far allow, and plans again at each new one.
/// Observations must list exits in the graph's order. The graph must outlive it.
class MappedPlanner final : public Planner {
 public:
  MappedPlanner(const Graph& graph, NodeId start, Closures closures = Closures::kLink)
      : graph_(&graph), closures_(closures), known_(graph), node_(start) {}

  void observe(const Situation& situation) override;
  void begin(ExitIndex blocked) override;
  DetourStep next() override;

 private:
  const Graph* graph_;
  Closures closures_;
  MoveMask known_;
  NodeId node_;
  LinkId arrival_;
  /// Where the forbidden move led, then the rest of that street, for when it is shut at both ends.
  std::vector<NodeId> targets_;
  std::vector<LinkId> plan_;  ///< The next link last.
};

}  // namespace rulenav
