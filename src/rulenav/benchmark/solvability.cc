#include "rulenav/benchmark/solvability.h"

#include "rulenav/sim/walk.h"

namespace rulenav {

bool is_junction_turn(const Graph& graph, LinkId in, LinkId out) {
  if (!in || !out || !graph.is_junction(graph.link(in).to)) return false;
  const Manoeuvre move = manoeuvres_after(graph, in)[graph.exit_index(out)];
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
      ++result.blocked_moves;
      if (is_junction_turn(graph, arrival, move)) ++result.blocked_turns;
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

}  // namespace rulenav
