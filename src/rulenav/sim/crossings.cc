#include "rulenav/sim/crossings.h"

#include "rulenav/rules/turns.h"
#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

/// A light so many metres from a junction is that junction's.
constexpr double kLightAtAJunction = 11;
constexpr double kStraightDegrees = 35;

void note_streets(const Graph& graph, std::span<const NodeId> route, Crossing& crossing) {
  const Intersections& all = graph.intersections();
  const auto [in, out] = way_through(graph, route, crossing.first);
  const std::optional<Approach> approach = approach_by(graph, in);
  if (!approach) return;
  const std::vector<Arm>& arms = all[approach->intersection].arms;
  const Heading arrival = arms[approach->arm].direction.opposite();
  const Street* on = all.leaving_by(out);
  if (on != nullptr) crossing.turn = turn_between(arrival, arms[on->arm].direction);
  crossing.turns = std::abs(crossing.turn) > kStraightDegrees;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    if (arm == approach->arm) continue;
    const double turn = turn_between(arrival, arms[arm].direction);
    const bool is_ahead = std::abs(turn) <= kStraightDegrees;
    (is_ahead ? crossing.has_ahead : turn < 0 ? crossing.has_left : crossing.has_right) = true;
    if (on == nullptr || arm == on->arm) continue;
    const bool is_straighter = std::abs(turn) < std::abs(crossing.turn);
    if (std::abs(crossing.turn) > kStraightDegrees) {
      if (!is_ahead && turn * crossing.turn > 0)
        crossing.grade = is_straighter ? "sharp " : "slight ";
    } else if (is_straighter) {
      // A fork: the side is that from the other branch.
      crossing.turns = true;
      crossing.turn -= turn;
      crossing.grade = "slight ";
      return;
    }
  }
}

}  // namespace

std::vector<Crossing> crossings_on(const LandmarkPlan& plan, std::span<const NodeId> route) {
  const Graph& graph = plan.streets().graph();
  const Intersections& all = graph.intersections();
  std::vector<Crossing> crossings;
  IntersectionId latest = all.at(route[0]);
  for (std::size_t i = 1; i < route.size(); ++i) {
    const IntersectionId here = all.at(route[i]);
    if (here != latest) latest = {};
    if (here ? !graph.is_junction(route[i]) : !plan.has_light(route[i])) continue;
    if (!here || here != std::exchange(latest, here)) crossings.push_back({.first = i});
    // The intersection that one starts in is not one that is come to.
    if (crossings.empty()) continue;
    crossings.back().last = i;
    crossings.back().has_light |=
        !here || !plan.lights_near(graph.position(route[i]), kLightAtAJunction).empty();
  }
  for (Crossing& crossing : crossings) {
    if (all.at(route[crossing.first])) note_streets(graph, route, crossing);
  }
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
