#pragma once

#include "rulenav/rules/move_mask.h"
#include "rulenav/shield/greedy.h"
#include "rulenav/shield/shield.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

enum class ShieldKind : std::uint8_t { kOff, kStop, kVeto, kGreedy, kExplore, kMapped };
constexpr Names<6> names_of(ShieldKind) {
  return {"off", "stop", "veto", "greedy", "explore", "mapped"};
}

struct ShieldOptions {
  ShieldKind kind = ShieldKind::kExplore;
  GreedyOptions greedy;
  Closures closures = Closures::kLink;
  double loop_similarity = kDefaultLoopSimilarity;  ///< For `greedy`.
  int max_detour_moves = kDefaultMaxDetourMoves;
  UTurns u_turns = UTurns::kAnywhere;
  /// For `mapped`: what its map already forbids, on the same graph. It must outlive the shield.
  const MoveMask* known_rules = nullptr;
};

/// Only `mapped` is given the graph and its start on it. Both return none for `off`.
std::unique_ptr<Planner> planner_for(const ShieldOptions& options, const Graph* graph,
                                     NodeId start);
std::unique_ptr<Shield> make_shield(const ShieldOptions& options = {}, const Graph* graph = nullptr,
                                    NodeId start = {});

}  // namespace rulenav
