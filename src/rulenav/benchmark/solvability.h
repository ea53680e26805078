#pragma once

#include <vector>

#include "rulenav/rules/rules.h"
#include "rulenav/rules/traps.h"
#include "rulenav/sim/episode.h"

namespace rulenav {

inline constexpr int kMaxWayBack = 70;

/// What a set of rules does to one episode.
struct Solvability {
  std::vector<std::size_t>
      blocked;  ///< The indices in the route of the nodes that it may not leave so.
  /// From each blocked move, a legal way leads to a later node of the route within kMaxWayBack
  /// moves, and a legal way leads to the goal before the episode's moves run out.
  bool solvable = true;
  int longest_way_back = 0;
  /// The nodes of those ways. Only a new rule at one of them, or on the route, can change this.
  std::vector<NodeId> relies_on;
};

/// Whether a route turns left or right at its node of that index. With `by_arms`, that is judged
/// for the whole intersection that the node is in.
bool turns_at(const Graph& graph, std::span<const NodeId> route, std::size_t index, bool by_arms);

Solvability check_solvability(const Graph& graph, const MoveMask& mask, const Episode& episode);

/// If legal driving can lead to where the episode's goal is out of reach, and only for the rules:
/// those that bar the shortest way to it from one such place.
std::vector<const Rule*> trapping_rules(const Graph& graph, const Rules& rules, const Traps& traps,
                                        const Episode& episode);

}  // namespace rulenav
