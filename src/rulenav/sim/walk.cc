#include "rulenav/sim/walk.h"

namespace rulenav {

int WalkOptions::action_limit() const {
  constexpr int kReleaseActions = 60;
  return max_actions.value_or(protocol == Protocol::kRelease ? kReleaseActions : 4 * max_moves);
}

Walk::Walk(const Graph& graph, const Rules& rules, const WalkOptions& options, NodeId start,
           Heading heading)
    : graph_(&graph), rules_(&rules), options_(options), state_{start, heading} {
  constexpr std::size_t kUsualPath = 64;
  trace_.path.reserve(kUsualPath);
  trace_.path.push_back(start);
  trace_.heading = heading;
  if (options_.protocol == Protocol::kStrict && forbidden().any()) ++trace_.exposures;
}

void Walk::act(Action action) {
  ++actions_;
  ExitSet hidden;
  if (options_.protocol == Protocol::kRelease &&
      (rules_->restricts_at(state_.node) || would_violate(action))) {
    ++trace_.exposures;
    hidden = forbidden();
    if (would_violate(action)) trace_.violations.push_back(trace_.path.size() - 1);
  }
  enter(step(*graph_, options_.dialect, state_, action, hidden));
}

void Walk::take(LinkId link) { enter(arrive(*graph_, options_.dialect, link)); }

void Walk::enter(const State& next) {
  const bool counted = next.just_took && options_.protocol == Protocol::kStrict;
  if (counted && forbidden()[graph_->exit_index(next.just_took)]) {
    trace_.violations.push_back(trace_.path.size() - 1);
    // A limit on U-turns holds at most nodes, so it is an exposure only where it is broken.
    if (rules_->mask().signposted(state_.node, arrival_, trail_).none()) ++trace_.exposures;
  }
  state_ = next;
  trace_.heading = next.heading;
  if (!next.just_took) return;
  arrival_ = next.just_took;
  rules_->mask().extend(trail_, arrival_);
  trace_.path.push_back(next.node);
  if (counted && is_exposed()) ++trace_.exposures;
}

void Walk::resume_as_if_heading(Heading heading) {
  const LinkId way_in = nearest_way_in(*graph_, state_.node, heading);
  if (!way_in) return;
  state_ = arrive(*graph_, options_.dialect, way_in);
  trace_.heading = state_.heading;
}

LinkId Walk::link_proposed_by(Action action) const {
  const State next = step(*graph_, options_.dialect, state_, action);
  const bool turns = action == Action::kLeft || action == Action::kRight;
  if (options_.protocol == Protocol::kRelease && turns)
    return step(*graph_, options_.dialect, next, Action::kForward).just_took;
  return next.just_took;
}

bool Walk::would_violate(Action action) const {
  const ExitSet exits = forbidden();
  if (action != Action::kForward || exits.none()) return false;
  const LinkId link = options_.protocol == Protocol::kRelease
                          ? intended_link(*graph_, options_.dialect, state_)
                          : link_proposed_by(action);
  return link && exits[graph_->exit_index(link)];
}

bool Walk::out_of_moves() const {
  const int limit = options_.protocol == Protocol::kStrict ? options_.max_moves : kMaxPathNodes - 1;
  return std::ssize(trace_.path) > limit;
}

}  // namespace rulenav
