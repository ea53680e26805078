#include "rulenav/benchmark/solvability.h"

#include "rulenav/rules/route.h"
#include "rulenav/rules/turns.h"
#include "rulenav/sim/walk.h"

namespace rulenav {

bool turns_at(const Graph& graph, std::span<const NodeId> route, std::size_t index, bool by_arms) {
  if (index == 0 || index + 1 == route.size()) return false;
  Manoeuvre move = Manoeuvre::kStraight;
  if (by_arms && graph.intersections().at(route[index])) {
    if (const auto [in, out] = way_through(graph, route, index); in && out)
      move = manoeuvre_between(graph, in, out);
  } else if (graph.is_junction(route[index])) {
    const LinkId in = graph.find_link(route[index - 1], route[index]);
    move = manoeuvres_after(graph,
                            in)[graph.exit_index(graph.find_link(route[index], route[index + 1]))];
  }
  return move == Manoeuvre::kLeft || move == Manoeuvre::kRight;
}

Solvability check_solvability(const Graph& graph, const MoveMask& mask, const Episode& episode) {
  const std::span route(episode.route);
  // A route longer than an episode needs a higher limit from its user; leave it room for a detour.
  const int budget = std::max(kDefaultMaxMoves, static_cast<int>(route.size()) + 2 * kMaxWayBack);
  Solvability result;
  LinkId arrival;
  Trail trail;
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    const LinkId move = graph.find_link(route[i], route[i + 1]);
    if (mask.forbidden(route[i], arrival, trail)[graph.exit_index(move)]) {
      result.blocked.push_back(i);
      const auto is_later = [&](NodeId node) {
        return std::ranges::contains(route.subspan(i + 1), node);
      };
      const auto way_back =
          shortest_legal_path(graph, mask, {route[i], arrival, is_later, kMaxWayBack, trail});
      const auto way_on = shortest_legal_path(
          graph, mask,
          {route[i], arrival, is_node(episode.goal()), budget - static_cast<int>(i), trail});
      if (way_back && way_on) {
        result.longest_way_back =
            std::max(result.longest_way_back, static_cast<int>(way_back->size()));
        for (const LinkId link : *way_back) result.relies_on.push_back(graph.link(link).from);
        for (const LinkId link : *way_on) result.relies_on.push_back(graph.link(link).from);
      } else {
        result.solvable = false;
      }
    }
    arrival = move;
    mask.extend(trail, move);
  }
  return result;
}

std::vector<const Rule*> trapping_rules(const Graph& graph, const Rules& rules, const Traps& traps,
                                        const Episode& episode) {
  std::vector<const Rule*> found;
  for (const auto& [link, trail] : traps.between(episode.start(), episode.goal())) {
    MoveMask no_rules(graph);
    no_rules.limit_u_turns(graph, rules.u_turns());
    const auto way =
        shortest_legal_path(graph, no_rules, {graph.link(link).to, link, is_node(episode.goal())});
    for (const auto& move :
         blocked_moves(graph, rules, way.value_or(std::vector<LinkId>()), link, trail)) {
      if (move && move->rule != nullptr) found.push_back(move->rule);
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace rulenav
