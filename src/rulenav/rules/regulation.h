#pragma once

#include "rulenav/rules/catalogue.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

inline constexpr std::size_t kMaxTrailLinks = 1000;

enum class Extent : std::uint8_t { kTurn, kLink, kStreet, kRoundabout };
constexpr Names<4> names_of(Extent) { return {"turn", "link", "street", "roundabout"}; }

/// What is forbidden. It has no place in the world: its signs have. Scores come from these.
struct Regulation {
  std::string category;  ///< Says whom it binds.
  Extent extent = Extent::kLink;
  NodeId node;  ///< A route that passes here meets it.
  /// The links that one may not take. Those of a street are in order, the wrong way along it. A
  /// turn at one node may have none: it then bans all that its category rules out there.
  std::vector<LinkId> links;

  // Of a turn.
  std::vector<LinkId> approaches;  ///< It binds those who come by one of these.
  /// The nodes of its intersection, in order, whichever way one crosses them. Empty if it has one
  /// approach, which leads to `node`, and its links leave from there.
  std::vector<NodeId> within;
  std::vector<LinkId> after;  ///< It binds only those who took these links before the approach.

  /// The `action_node` of an entry of the authors' manifests. It closes its links to every
  /// traveller, whatever its category says.
  std::vector<int> action_codes;
  std::int64_t id = 0;  ///< Unique in its level. One that has none is stored with its sign.

  static Regulation closure(const Graph& graph, LinkId link, std::string category);
  /// At the node that the link leads to.
  static Regulation turn(const Graph& graph, LinkId approach, std::string category);

  /// The first, or none for a closure.
  LinkId approach() const { return approaches.empty() ? LinkId() : approaches.front(); }
  bool restricts(const Category& its_category, Traveller traveller) const;
  /// The same, with all its links listed.
  Regulation spelled_out(const Graph& graph, const Category& its_category) const;
  bool has_the_moves_of(const Regulation& other) const {
    return links == other.links && approaches == other.approaches;
  }
};

/// Those of the links that leave the node.
ExitSet exits_among(const Graph& graph, NodeId node, std::span<const LinkId> links);
std::vector<LinkId> links_of(const Graph& graph, NodeId node, ExitSet exits);

}  // namespace rulenav
