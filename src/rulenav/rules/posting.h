#pragma once

#include <string>
#include <vector>

#include "rulenav/rules/manoeuvre.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

inline constexpr std::size_t kMaxTrailLinks = 200;

/// One sign in the world. It governs one approach to its node, or closes links out of it.
struct Posting {
  std::string category;
  std::string design;
  NodeId node;
  LinkId approach;  ///< The link on which those whom it addresses arrive.
  ExitSet closes;
  /// The `action_node` of an entry of the authors' manifests. Such a sign closes `closes` to every
  /// traveller, whatever its category says.
  std::vector<int> action_codes;

  LatLng position;
  double height = 2.5;  ///< Of the sign's centre, in metres.
  Heading facing;       ///< Where its face points: towards those who read it.

  // For real rules on an approach, which a category alone cannot always tell.
  ExitSet bans;               ///< If any is set, just these exits are forbidden.
  std::vector<LinkId> after;  ///< It binds only those who took these links before `approach`.
};

/// Stands a sign on the right-hand kerb a little beyond its node, facing those who go `ahead`.
void stand_by_road(Posting& posting, const Graph& graph, Heading ahead);

/// The manoeuvre of each exit of the node that `arrival` leads to.
std::vector<Manoeuvre> manoeuvres_after(const Graph& graph, LinkId arrival);

}  // namespace rulenav
