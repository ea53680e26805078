#pragma once

#include <string>
#include <vector>

#include "rulenav/benchmark/benchmark.h"

namespace rulenav {

/// What one level is like, measured from its signs and regulations. Shares are fractions.
struct LevelAudit {
  int level = 0;
  std::size_t signs = 0;
  double restricting_signs = 0;
  /// Signs that make no sense at their junction. Those from manifests are not judged.
  std::size_t misfit_signs = 0;
  double routes_meeting_sign = 0;
  double illegal_routes = 0;
  int longest_way_back = 0;
  /// The ids of the episodes that are not solvable, in the sense of Solvability.
  std::vector<std::string> unsolvable;
  /// Episodes in which no legal path of any length leads to the goal.
  std::size_t without_legal_path = 0;

  /// The shares of signs above are shares of these, however many plates each has.
  std::size_t regulations = 0;
  std::size_t blocked_moves = 0;  ///< Of the reference routes.
  double blocked_turns = 0;       ///< The share of those that turn left or right at a junction.
  /// The nodes at which a regulation can be met without a sign having told of it: see Knowability.
  std::vector<std::string> unknowable;
  /// A node for each rule or move of which the signs tell otherwise: see `ambiguities`.
  std::vector<std::string> ambiguous;
  /// Episodes in which legal driving can lead to where the goal is out of reach.
  std::size_t trapped = 0;
};

/// Every level above 0.
std::vector<LevelAudit> audit(const Benchmark& benchmark);

/// A sentence for each way in which a level misses what `build_levels` aims at.
std::vector<std::string> shortcomings(const LevelAudit& audit);

Json to_json(const LevelAudit& audit);

}  // namespace rulenav
