#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

/// Some of the exits of one node, in the order of the file unless sorted.
class Fan {
 public:
  Fan(std::span<const Link> exits, ExitSet hidden) : exits_(exits) {
    for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
      if (!hidden[exit]) shown_[size_++] = static_cast<std::uint8_t>(exit);
    }
  }

  std::size_t size() const { return size_; }
  ExitIndex first() const { return shown_[0]; }
  ExitIndex last() const { return shown_[size_ - 1]; }
  Heading heading(ExitIndex exit) const { return exits_[exit].heading; }

  ExitIndex nearest(Heading target) const {
    return least([&](Heading each) { return angle_between(target, each); });
  }

  /// The next exit anticlockwise or clockwise from `start`; one on `start` itself comes last.
  ExitIndex next(Heading start, Action side) const {
    return least([&](Heading each) {
      const double turn = (each.degrees() - start.degrees()) * (side == Action::kLeft ? -1 : 1);
      return turn > 0 ? turn : turn + 360;
    });
  }

  /// What `forward`, `left` or `right` means to one who has just come to a junction heading
  /// `arrival`. Ahead is the middle exit from left to right, or the nearer of the middle two.
  ExitIndex on_arrival(Heading arrival, Action action, bool three_way) {
    std::ranges::sort(std::span(shown_).first(size_), {},
                      [&](ExitIndex exit) { return turn_between(arrival, heading(exit)); });
    const ExitIndex lower = shown_[(size_ - 1) / 2];
    const ExitIndex upper = shown_[size_ / 2];
    const bool upper_is_nearer =
        angle_between(arrival, heading(upper)) < angle_between(arrival, heading(lower));
    const ExitIndex ahead = upper_is_nearer ? upper : lower;
    if (action == Action::kForward) return ahead;
    if (three_way) return action == Action::kLeft ? first() : last();
    return next(heading(ahead), action);
  }

 private:
  template <class Cost>
  ExitIndex least(const Cost& cost) const {
    return std::ranges::min(std::span(shown_).first(size_), {},
                            [&](ExitIndex exit) { return cost(heading(exit)); });
  }

  std::span<const Link> exits_;
  std::array<std::uint8_t, kMaxExits> shown_{};
  std::size_t size_ = 0;
};

LinkId link_faced(const Graph& graph, const State& state, ExitSet hidden) {
  const auto exits = graph.exits(state.node);
  for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
    if (exits[exit].heading == state.heading && !hidden[exit])
      return graph.exit_link(state.node, exit);
  }
  return {};
}

State step_touchdown(const Graph& graph, const State& state, Action action, ExitSet hidden) {
  const State unmoved{state.node, state.heading};
  const auto exits = graph.exits(state.node);
  if (action == Action::kForward) {
    if (const LinkId link = link_faced(graph, state, hidden)) {
      const bool at_edge = graph.exits(graph.link(link).to).size() < 2;
      return at_edge ? unmoved : arrive(graph, Dialect::kTouchdown, link);
    }
  }
  const Fan fan(exits, hidden);
  if (exits.size() < 2 || fan.size() == 0 || action == Action::kTurnAround) return unmoved;
  const bool turning = action != Action::kForward;
  return {state.node,
          fan.heading(turning ? fan.next(state.heading, action) : fan.nearest(state.heading))};
}

/// The exit that `forward` takes, or `left` or `right` faces, in the velma and rule-vln dialects.
ExitIndex chosen_exit(const Graph& graph, Dialect dialect, const State& state, Action action,
                      ExitSet hidden) {
  const auto exits = graph.exits(state.node);
  const Fan fan(exits, hidden);
  if (fan.size() <= 2) return fan.nearest(state.heading);
  if (state.just_took) {
    if (const LinkId back = graph.reverse(state.just_took); back && dialect == Dialect::kVelma)
      hidden.set(graph.exit_index(back));
    return Fan(exits, hidden).on_arrival(state.heading, action, fan.size() == 3);
  }
  const ExitIndex nearest = fan.nearest(state.heading);
  if (action == Action::kForward) return nearest;
  return fan.next(dialect == Dialect::kVelma ? state.heading : fan.heading(nearest), action);
}

}  // namespace

const Link& nearest_link(std::span<const Link> links, Heading heading) {
  // Nearly every node has two links, and which is nearer is no better than a coin to predict.
  if (links.size() == 2) {
    return links[angle_between(heading, links[1].heading) < angle_between(heading, links[0].heading)
                     ? 1
                     : 0];
  }
  return *std::ranges::min_element(
      links, {}, [&](const Link& link) { return angle_between(heading, link.heading); });
}

LinkId nearest_way_in(const Graph& graph, NodeId node, Heading heading) {
  const std::vector<LinkId> ways_in = graph.links_into(node);
  if (ways_in.empty()) return {};
  return std::ranges::min(
      ways_in, {}, [&](LinkId link) { return angle_between(heading, graph.link(link).heading); });
}

State arrive(const Graph& graph, Dialect dialect, LinkId link) {
  const auto& [from, to, heading] = graph.link(link);
  const bool snaps = dialect == Dialect::kTouchdown && !graph.exits(to).empty();
  return {to, snaps ? nearest_link(graph.exits(to), heading).heading : heading, link};
}

State step(const Graph& graph, Dialect dialect, const State& state, Action action, ExitSet hidden) {
  const State unmoved{state.node, state.heading};
  const auto exits = graph.exits(state.node);
  if (action == Action::kStop || exits.empty()) return unmoved;
  if (dialect == Dialect::kTouchdown) return step_touchdown(graph, state, action, hidden);

  if (action == Action::kTurnAround) {
    return {state.node, nearest_link(exits, state.heading.opposite()).heading};
  }
  if (exits.size() == 2 && hidden.none()) {
    const Link& nearest = nearest_link(exits, state.heading);
    if (action != Action::kForward) return {state.node, nearest.heading};
    return arrive(graph, dialect, graph.exit_link(state.node, &nearest - exits.data()));
  }
  if (action == Action::kForward) {
    if (const LinkId link = link_faced(graph, state, hidden)) return arrive(graph, dialect, link);
  }
  const bool at_dead_end = dialect == Dialect::kVelma && exits.size() == 1 && state.just_took;
  if (at_dead_end || (hidden.any() && Fan(exits, hidden).size() == 0)) return unmoved;

  const ExitIndex exit = chosen_exit(graph, dialect, state, action, hidden);
  if (action == Action::kForward) return arrive(graph, dialect, graph.exit_link(state.node, exit));
  return {state.node, exits[exit].heading};
}

LinkId intended_link(const Graph& graph, Dialect dialect, const State& state) {
  if (dialect != Dialect::kRuleVln || graph.exits(state.node).empty())
    return step(graph, dialect, state, Action::kForward).just_took;
  return graph.exit_link(state.node, chosen_exit(graph, dialect, state, Action::kForward, {}));
}

ExitIndex exit_of_action_code(const Graph& graph, NodeId node, int code) {
  const Heading yaw = graph.nodes()[node].yaw;
  Fan fan(graph.exits(node), {});
  if (code == 4) return fan.nearest(yaw.opposite());
  const Action action = code == 1 ? Action::kForward : code == 2 ? Action::kLeft : Action::kRight;
  return fan.on_arrival(yaw, action, fan.size() == 3);
}

}  // namespace rulenav
