#include "rulenav/eval/causes.h"

namespace rulenav {
namespace {

/// A believed sign is a true one if it is within these many metres, plus twice its own error.
constexpr double kSameSign = 2.5;

/// Compares the shield's map, as it was at one index of the path, with the true signs.
class SignComparison {
 public:
  SignComparison(const Outcome& outcome, const Graph& graph, std::size_t at)
      : outcome_(&outcome), graph_(&graph) {
    for (const SignBelief& belief : outcome.signs) {
      if (belief.at <= at) believed_[belief.sign.id] = &belief;
    }
    std::erase_if(believed_, [](const auto& entry) { return entry.second->sign.chance == 0; });
  }

  /// Why one of the shield's signs, or any of them, did not tell the truth of these.
  std::optional<Cause> fault(std::span<const Sign* const> signs,
                             std::optional<std::size_t> only = {}) const {
    std::optional<Cause> cause;
    for (const auto& [id, belief] : believed_) {
      if (only && id != *only) continue;
      const BelievedSign& seen = belief->sign;
      const Vec2 position = graph_->position(outcome_->trace.path[belief->at]) + seen.offset;
      for (const Sign* sign : signs) {
        const Vec2 gap = graph_->plane().project(sign->position) - position;
        if (gap.length() > kSameSign + 2 * seen.spread.length()) continue;
        if (sign->category == seen.category ||
            (is_one_way_arrow(sign->category) && is_one_way_arrow(seen.category)))
          return Cause::kWrongStreet;
        cause = Cause::kMisread;
      }
    }
    return cause;
  }

 private:
  const Outcome* outcome_;
  const Graph* graph_;
  std::map<std::size_t, const SignBelief*> believed_;
};

Cause cause_of_violation(const Outcome& outcome, const Graph& graph, const Rules& rules) {
  const std::vector<NodeId>& path = outcome.trace.path;
  const std::size_t at = outcome.trace.violations.front();
  const LinkId move = at + 1 < path.size() ? graph.find_link(path[at], path[at + 1]) : LinkId();
  const LinkId arrival = at > 0 ? graph.find_link(path[at - 1], path[at]) : LinkId();
  std::vector<const Sign*> signs;
  for (const Sign& sign : rules.signs()) {
    if (!sign.regulation) continue;
    const Regulation& own = *sign.regulation;
    const bool is_its_move = std::ranges::contains(own.links, move) ||
                             (own.node == path[at] && (!move || own.links.empty()));
    const bool came_its_way = !own.approach() || !own.within.empty() || own.approach() == arrival;
    if (is_its_move && came_its_way) signs.push_back(&sign);
  }
  return SignComparison(outcome, graph, at).fault(signs).value_or(Cause::kNotSeen);
}

/// The first false belief that made the shield step in, or else the last of a detour that failed.
std::optional<std::pair<std::size_t, ExitIndex>> costly_belief(const Outcome& outcome,
                                                               const Graph& graph,
                                                               const Rules& rules) {
  const std::vector<NodeId>& path = outcome.trace.path;
  const std::vector<ExitSet> truth = forbidden_along(path, graph, rules);
  std::optional<std::pair<std::size_t, ExitIndex>> costly;
  for (const auto& [at, believed] : outcome.beliefs) {
    const auto exits = graph.exits(path[at]);
    for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
      if (!believed[exit] || truth[at][exit]) continue;
      for (const Intervention& each : outcome.interventions) {
        if (each.at == at && each.blocked == exits[exit].to) return std::pair(at, exit);
        const bool turns_back = at > 0 && exits[exit].to == path[at - 1];
        if (!each.resumed && at >= each.at && !turns_back) costly = {at, exit};
      }
    }
  }
  return costly;
}

}  // namespace

std::vector<ExitSet> forbidden_along(std::span<const NodeId> path, const Graph& graph,
                                     const Rules& rules) {
  std::vector<ExitSet> forbidden;
  Trail trail;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const LinkId arrival = at > 0 ? graph.find_link(path[at - 1], path[at]) : LinkId();
    if (arrival) rules.mask().extend(trail, arrival);
    forbidden.push_back(rules.mask().signposted(path[at], arrival, trail));
  }
  return forbidden;
}

void judge_beliefs(Outcome& outcome, const Graph& graph, const Rules& rules) {
  if (outcome.risks.empty()) return;
  const std::vector<ExitSet> truth = forbidden_along(outcome.trace.path, graph, rules);
  for (MoveBelief& belief : outcome.risks) belief.truly_forbidden = truth[belief.at][belief.exit];
}

Cause cause_of_loss(const Outcome& outcome, const Graph& graph, const Rules& rules,
                    const Episode& episode) {
  if (!outcome.trace.violations.empty()) return cause_of_violation(outcome, graph, rules);
  if (const auto costly = costly_belief(outcome, graph, rules)) {
    const auto belief = std::ranges::find(outcome.risks, *costly, [](const MoveBelief& each) {
      return std::pair(each.at, each.exit);
    });
    if (belief == outcome.risks.end()) return Cause::kMisread;
    std::vector<const Sign*> signs;
    for (const Sign& sign : rules.signs()) signs.push_back(&sign);
    return SignComparison(outcome, graph, belief->at)
        .fault(signs, belief->risk.sign)
        .value_or(Cause::kInvented);
  }
  const auto went_astray = [&](const Intervention& each) {
    const NodeId end = outcome.trace.path[each.until];
    if (each.vetoed) return false;
    return !each.resumed || (std::ranges::contains(episode.route, each.blocked) &&
                             !std::ranges::contains(episode.route, end));
  };
  const bool spent_on_detours = outcome.ending == Ending::kOutOfMoves &&
                                !outcome.interventions.empty() &&
                                !outcome.interventions.front().vetoed;
  return spent_on_detours || std::ranges::any_of(outcome.interventions, went_astray)
             ? Cause::kPlanner
             : Cause::kPolicy;
}

}  // namespace rulenav
