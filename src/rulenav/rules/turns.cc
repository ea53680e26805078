#include "rulenav/rules/turns.h"

namespace rulenav {

std::vector<Manoeuvre> manoeuvres_after(const Graph& graph, LinkId arrival) {
  const Link& in = graph.link(arrival);
  std::vector<double> turns;
  std::optional<ExitIndex> way_back;
  for (const Link& exit : graph.exits(in.to)) {
    if (exit.to == in.from) way_back = turns.size();
    turns.push_back(turn_between(in.heading, exit.heading));
  }
  return classify_exits(turns, way_back);
}

std::optional<Approach> approach_by(const Graph& graph, LinkId link) {
  const Street* street = graph.intersections().entering_by(link);
  if (street == nullptr) return std::nullopt;
  return Approach{street->to, graph.intersections()[street->reverse].arm};
}

std::vector<Manoeuvre> manoeuvres_from(const Graph& graph, Approach approach, double askew) {
  const std::vector<Arm>& arms = graph.intersections()[approach.intersection].arms;
  const Heading ahead = arms[approach.arm].direction.opposite().turned(askew);
  std::vector<double> turns;
  turns.reserve(arms.size());
  for (const Arm& arm : arms) turns.push_back(turn_between(ahead, arm.direction));
  return classify_exits(turns, approach.arm);
}

Manoeuvre manoeuvre_between(const Graph& graph, LinkId in, LinkId out) {
  const std::optional<Approach> approach = approach_by(graph, in);
  const Street* street = graph.intersections().leaving_by(out);
  if (approach && street != nullptr && street->from == approach->intersection)
    return manoeuvres_from(graph, *approach)[street->arm];
  return manoeuvres_after(graph, in).at(graph.exit_index(out));
}

std::optional<Regulation> turn_ban(const Graph& graph, Approach approach,
                                   const Category& category) {
  const Intersections& all = graph.intersections();
  const Intersection& intersection = all[approach.intersection];
  const std::vector<Manoeuvre> moves = manoeuvres_from(graph, approach);
  if (intersection.is_roundabout() || !category.fits(moves)) return std::nullopt;
  Regulation ban{category.name, Extent::kTurn};
  for (std::size_t arm = 0; arm < moves.size(); ++arm) {
    for (const StreetId id : intersection.arms[arm].streets) {
      const LinkId way_in = all[all[id].reverse].way_in();
      if (arm == approach.arm && way_in) ban.approaches.push_back(way_in);
      if (!category.allows.contains(moves[arm]) && all[id].way_out())
        ban.links.push_back(all[id].way_out());
    }
  }
  if (ban.approaches.empty() || ban.links.empty()) return std::nullopt;
  std::ranges::sort(ban.links);
  ban.node = graph.link(ban.approach()).to;
  if (intersection.nodes.size() > 1 || ban.approaches.size() > 1) ban.within = intersection.nodes;
  return ban;
}

bool is_beyond_doubt(const Graph& graph, Approach approach, const Category& category) {
  constexpr double kMisjudged = 10;
  const auto banned = [&](double askew) {
    std::vector<bool> arms;
    for (const Manoeuvre move : manoeuvres_from(graph, approach, askew))
      arms.push_back(!category.allows.contains(move));
    return arms;
  };
  return banned(-kMisjudged) == banned(0) && banned(kMisjudged) == banned(0);
}

std::pair<LinkId, LinkId> way_through(const Graph& graph, std::span<const NodeId> route,
                                      std::size_t index) {
  const auto move = [&](std::size_t i) {
    return i < route.size() - 1 ? graph.find_link(route[i], route[i + 1]) : LinkId();
  };
  const auto is_inner = [&](std::size_t i) {
    return move(i) && graph.intersections().is_inner(move(i));
  };
  std::size_t first = index;
  std::size_t last = index;
  while (first > 0 && is_inner(first - 1)) --first;
  while (is_inner(last)) ++last;
  return {first > 0 ? move(first - 1) : LinkId(), move(last)};
}

}  // namespace rulenav
