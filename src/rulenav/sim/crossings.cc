#include "rulenav/sim/crossings.h"

#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

/// Junction nodes this near to the first are one crossing.
constexpr double kCrossingMetres = 22;
constexpr double kStraightDegrees = 35;

void note_streets(const Graph& graph, std::span<const NodeId> route, Crossing& crossing) {
  const Heading arrival =
      street_heading(graph, route[crossing.first], route[crossing.first - 1]).opposite();
  const bool goes_on = crossing.last + 1 < route.size();
  if (goes_on) {
    crossing.turn = turn_between(
        arrival, street_heading(graph, route[crossing.last], route[crossing.last + 1]));
  }
  const auto around = route.subspan(crossing.first - 1, crossing.last - crossing.first + 2);
  for (const NodeId node : around.subspan(1)) {
    if (!graph.is_junction(node)) continue;
    for (const Link& exit : graph.exits(node)) {
      if (std::ranges::contains(around, exit.to)) continue;
      const double turn = turn_between(arrival, street_heading(graph, node, exit.to));
      const bool is_ahead = std::abs(turn) <= kStraightDegrees;
      (is_ahead ? crossing.has_ahead : turn < 0 ? crossing.has_left : crossing.has_right) = true;
      if (!goes_on || exit.to == route[crossing.last + 1]) continue;
      const bool is_straighter = std::abs(turn) < std::abs(crossing.turn);
      if (std::abs(crossing.turn) > kStraightDegrees) {
        crossing.turns = true;
        // A link to another node of this crossing is no street.
        if (!is_ahead && !graph.is_junction(exit.to) && turn * crossing.turn > 0 &&
            std::abs(turn - crossing.turn) > 25)
          crossing.grade = is_straighter ? "sharp " : "slight ";
      } else if (is_straighter && std::abs(turn - crossing.turn) > 10) {
        // A fork: the side is that from the other branch.
        crossing.turns = true;
        crossing.turn -= turn;
        crossing.grade = "slight ";
        return;
      }
    }
  }
}

}  // namespace

Heading street_heading(const Graph& graph, NodeId from, NodeId next) {
  const Vec2 origin = graph.position(from);
  const LinkId out = graph.find_link(from, next);
  const Heading first =
      out ? graph.link(out).heading : graph.link(graph.find_link(next, from)).heading.opposite();
  for (int i = 0; i < 8 && (graph.position(next) - origin).length() < kCrossingMetres; ++i) {
    const auto neighbours = graph.neighbours(next);
    if (neighbours.size() != 2) break;
    from = std::exchange(next, neighbours[neighbours[0] == from ? 1 : 0]);
  }
  const Vec2 offset = graph.position(next) - origin;
  return offset.length() > 1 ? heading_of(offset) : first;
}

std::vector<Crossing> crossings_on(const LandmarkPlan& plan, std::span<const NodeId> route) {
  const Graph& graph = plan.streets().graph();
  std::vector<Crossing> crossings;
  for (std::size_t i = 1; i < route.size(); ++i) {
    if (!graph.is_junction(route[i]) && !plan.has_light(route[i])) continue;
    const bool joins_the_last =
        !crossings.empty() && i - crossings.back().last <= 2 &&
        (graph.position(route[i]) - graph.position(route[crossings.back().first])).length() <
            kCrossingMetres;
    if (!joins_the_last) crossings.push_back({.first = i});
    crossings.back().last = i;
    crossings.back().has_light |=
        graph.is_junction(route[i])
            ? !plan.lights_near(graph.position(route[i]), kCrossingMetres / 2).empty()
            : plan.has_light(route[i]);
  }
  for (Crossing& crossing : crossings) note_streets(graph, route, crossing);
  return crossings;
}

std::vector<NodeId> continued_straight(const Graph& graph, std::span<const NodeId> route,
                                       int moves) {
  std::vector<NodeId> longer(std::from_range, route);
  for (int i = 0; i < moves && longer.size() > 1 && !graph.exits(longer.back()).empty(); ++i) {
    const NodeId before = longer[longer.size() - 2];
    const Heading arrival = graph.link(graph.find_link(before, longer.back())).heading;
    const NodeId next = nearest_link(graph.exits(longer.back()), arrival).to;
    if (next == before) break;
    longer.push_back(next);
  }
  return longer;
}

}  // namespace rulenav
