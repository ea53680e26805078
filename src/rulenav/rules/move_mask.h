#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "rulenav/rules/manoeuvre.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

/// What a mask must know of a walk, besides its last link. Nearly always it is empty.
struct Trail {
  /// The link by which it entered the intersection that it is in, if a ban depends on that.
  LinkId entry;
  /// How far it has come along the links that some ban by a via way names. Each such run of links
  /// is closed by a link that is none.
  std::vector<LinkId> runs;

  bool empty() const { return !entry && runs.empty(); }
  auto operator<=>(const Trail&) const = default;
};

/// Whether the walk has just come by `earlier` and then `last`. To go back and forth along them on
/// the way makes no difference.
bool has_come_by(const Trail& trail, std::span<const LinkId> earlier, LinkId last);

/// The forbidden (from, via, to) moves of a graph: the paper's mask M.
class MoveMask {
 public:
  explicit MoveMask(const Graph& graph) : marked_(graph.node_count()) {}

  /// Forbids exits of `node` to those who arrive on `approach`; with no approach, to everyone.
  void forbid(NodeId node, LinkId approach, ExitSet exits);
  /// Lifts what was forbidden with this node and approach.
  void lift(NodeId node, LinkId approach);

  /// With kJunctions, the graph must outlive the mask.
  void limit_u_turns(const Graph& graph, UTurns u_turns) {
    u_turn_graph_ = u_turns == UTurns::kJunctions ? &graph : nullptr;
  }

  /// The exits of `node` forbidden to one who arrived on `arrival`, or who starts here.
  ExitSet forbidden(NodeId node, LinkId arrival = {}) const {
    return with_u_turn(arrival, look_up(node, arrival));
  }

  /// Forbids exits to those who have come by all these links: see has_come_by.
  void forbid_after(const Graph& graph, std::vector<LinkId> links, ExitSet exits);
  /// Forbids a link to those who have entered these nodes by `entry`, and have not left them since.
  /// The nodes are in order.
  void forbid_across(const Graph& graph, LinkId entry, std::span<const NodeId> nodes, LinkId exit);
  void lift_across(const Graph& graph, LinkId entry);
  /// Brings a walk's trail up to date.
  void extend(Trail& trail, LinkId taken) const;
  /// Includes what the trail forbids.
  ExitSet forbidden(NodeId node, LinkId arrival, const Trail& trail) const {
    return with_u_turn(arrival, signposted(node, arrival, trail));
  }
  /// The same without the limit on U-turns.
  ExitSet signposted(NodeId node, LinkId arrival, const Trail& trail) const;
  /// Whether one meets a rule on arriving so. A ban across an intersection is met once, on
  /// entering.
  bool exposes(NodeId node, LinkId arrival, const Trail& trail) const;
  /// To everyone.
  bool is_closed(const Graph& graph, LinkId link) const {
    return look_up(graph.link(link).from, {})[graph.exit_index(link)];
  }

 private:
  ExitSet by_runs(LinkId arrival, const Trail& trail) const;
  ExitSet look_up(NodeId node, LinkId arrival) const;
  ExitSet with_u_turn(LinkId arrival, ExitSet exits) const;

  const Graph* u_turn_graph_ = nullptr;
  std::vector<bool> marked_;
  std::unordered_map<NodeId, ExitSet> closed_;
  std::unordered_map<LinkId, ExitSet> banned_;
  struct Run {
    ExitSet banned;
    LinkId way_back;  ///< Along its last link.
  };
  /// Every beginning of a run is a key too.
  std::map<std::vector<LinkId>, Run> runs_;
  struct Crossing {
    std::vector<LinkId> inner;  ///< In order.
    std::map<NodeId, ExitSet> banned;
  };
  std::unordered_map<LinkId, Crossing> crossings_;  ///< By the way in.
};

struct LegalQuery {
  NodeId start;
  LinkId arrival;  ///< The link that led to `start`, if any.
  std::function<bool(NodeId)> is_goal;
  int max_moves = std::numeric_limits<int>::max();
  Trail trail;
};

/// The legal path with the fewest moves; empty if the start is a goal. The search runs over links,
/// since what is legal at a node depends on the way in, and so a path may pass a node twice.
std::optional<std::vector<LinkId>> shortest_legal_path(const Graph& graph, const MoveMask& mask,
                                                       const LegalQuery& query);

inline std::function<bool(NodeId)> is_node(NodeId goal) {
  return [goal](NodeId node) { return node == goal; };
}

}  // namespace rulenav
