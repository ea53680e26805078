#pragma once

#include <cstdint>
#include <span>

#include "rulenav/core/names.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

enum class Action : std::uint8_t { kForward, kLeft, kRight, kTurnAround, kStop };
constexpr Names<5> names_of(Action) { return {"forward", "left", "right", "turn_around", "stop"}; }

/// What the actions do. A trained policy works only with the dialect that it was trained on.
/// docs/metrics.md defines them.
enum class Dialect : std::uint8_t { kTouchdown, kVelma, kRuleVln };
constexpr Names<3> names_of(Dialect) { return {"touchdown", "velma", "rule-vln"}; }

inline bool has_action(Dialect dialect, Action action) {
  return dialect != Dialect::kTouchdown || action != Action::kTurnAround;
}

/// Where an agent stands, as its dialect sees it.
struct State {
  NodeId node;
  Heading heading;
  LinkId just_took;  ///< None unless the last action was a move.

  bool operator==(const State&) const = default;
};

/// The state after an action. `hidden` exits are treated as absent, except by `turn_around`.
State step(const Graph& graph, Dialect dialect, const State& state, Action action,
           ExitSet hidden = {});

/// The state on arriving by `link`.
State arrive(const Graph& graph, Dialect dialect, LinkId link);

/// The link by which the release's protocol judges a `forward`. At a junction, in the release's own
/// dialect, it need not be the link that `forward` takes.
LinkId intended_link(const Graph& graph, Dialect dialect, const State& state);

/// The exit that one of the release's action codes (1 forward, 2 left, 3 right, 4 U-turn) means at
/// a node with exits. The codes are relative to the panorama's yaw.
ExitIndex exit_of_action_code(const Graph& graph, NodeId node, int code);

/// Of links that are equally near, the first. `links` is not empty.
const Link& nearest_link(std::span<const Link> links, Heading heading);

/// The link into `node` whose heading is nearest to `heading`; none if no link leads there.
LinkId nearest_way_in(const Graph& graph, NodeId node, Heading heading);

}  // namespace rulenav
