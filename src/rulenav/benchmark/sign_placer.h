#pragma once

#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "rulenav/benchmark/levels.h"
#include "rulenav/benchmark/solvability.h"
#include "rulenav/core/random.h"
#include "rulenav/rules/rules.h"

namespace rulenav {

/// One route's visit to a node.
struct Passage {
  std::size_t episode;
  LinkId in;   ///< None at the route's start.
  LinkId out;  ///< None at its goal.
  /// Into the intersection that the node is in, and out of it. Elsewhere they are `in` and `out`.
  LinkId entry;
  LinkId exit;
  bool turns = false;  ///< Left or right, at a junction.
};

using Passages = std::unordered_map<NodeId, std::vector<Passage>>;

/// Without `by_arms`, each junction node is an intersection of its own.
Passages passages_of(const Graph& graph, std::span<const Episode> episodes, bool by_arms);

/// Puts up the signs of one level, at most one a node, and keeps every episode solvable. Each sign
/// faces some route, and fits what that route meets there. Its arguments must outlive it.
class SignPlacer {
 public:
  enum class Kind : std::uint8_t {
    kBlocksLegalRoute,  ///< Makes illegal a route that still is legal.
    kRestricts,         ///< Forbids some move, on a route or off it.
    kHarmless,          ///< Forbids this traveller nothing.
    kBlocksTurn,        ///< As the first, by a ban on that route's turn at a junction.
  };

  /// Whether a sign can express a regulation, as far as that has been asked. It saves time to share
  /// it among the draws of a level.
  using Signable = std::map<std::tuple<std::string, LinkId, std::vector<LinkId>>, bool>;

  SignPlacer(const Graph& graph, std::span<const Episode> episodes, const Passages& passages,
             const Catalogue& catalogue, const LevelOptions& options, Signable& signable);

  /// From now on, refuses a sign after which a lesser share of the blocked moves would be turns.
  void keep_blocked_turns_at(double share) { least_turns_ = share; }

  /// Draws among the signs of a kind that fit a node of some route. False if none can stand there.
  bool place(NodeId node, Kind kind, Random& random);

  /// From now on, gives these nodes only harmless signs.
  void keep_open(std::set<NodeId> nodes) { kept_open_ = std::move(nodes); }

  const std::vector<Sign>& signs() const { return signs_; }
  std::size_t illegal_routes() const { return illegal_routes_; }

 private:
  std::optional<Regulation> regulation_for(const Category& category, NodeId node,
                                           const Passage& passage, LinkId approach) const;
  std::vector<Sign> candidates(NodeId node, const Passage& passage, Kind kind) const;
  bool is_signable(const Regulation& regulation);
  /// Its links are spelled out.
  bool try_to_enforce(const Regulation& regulation);
  bool leaves_a_way_out(NodeId node) const;

  const Graph* graph_;
  std::span<const Episode> episodes_;
  const Passages* passages_;
  const Catalogue* catalogue_;
  Traveller traveller_;
  const Signage* signage_;
  Signable* signable_;

  MoveMask mask_;
  std::vector<Sign> signs_;
  std::set<NodeId> kept_open_;
  std::set<LinkId> governed_;  ///< Approaches that have a ban.
  std::vector<bool> illegal_;
  std::size_t illegal_routes_ = 0;
  double least_turns_ = 0;
  double blocked_moves_ = 0;
  double blocked_turns_ = 0;
  /// The episodes whose ways round pass, or once passed, each node.
  std::unordered_map<NodeId, std::set<std::size_t>> dependants_;
};

}  // namespace rulenav
