#include "rulenav/core/random.h"
#include "rulenav/routing/detours.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// By relaxing every move until none shortens a way.
double relaxed_metres(const Graph& graph, const MoveMask& mask, NodeId start, NodeId goal) {
  std::map<LinkId, double> best{{LinkId(), 0}};
  double shortest = std::numeric_limits<double>::infinity();
  for (bool changed = true; std::exchange(changed, false);) {
    for (const auto& [arrival, metres] : best) {
      const NodeId at = arrival ? graph.link(arrival).to : start;
      if (at == goal) shortest = std::min(shortest, metres);
      for (ExitIndex exit = 0; exit < graph.exits(at).size(); ++exit) {
        const std::array next{graph.exit_link(at, exit)};
        const double further = metres + metres_along(graph, next);
        if (mask.forbidden(at, arrival)[exit] ||
            (best.contains(next[0]) && best[next[0]] <= further))
          continue;
        best[next[0]] = further;
        changed = true;
      }
    }
  }
  return shortest;
}

TEST_CASE("a trip is legal and shortest, and its detours account for what the rules cost") {
  const int seed = GENERATE(range(0, 30));
  osm::RoadMap map{random_graph(seed)};
  const Graph& graph = map.graph;
  Random random(seed, "route");
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const LinkId id(index);
    if (random.chance(0.04)) map.regulations.push_back(Regulation::closure(graph, id, "no-entry"));
    if (random.chance(0.15)) map.regulations.push_back(Regulation::turn(graph, id, "no-left"));
  }
  const Rules rules = map.rules();
  const LinkGrid grid(graph);
  const TripSearch search(map, grid, rules);
  const TripReview review(map, rules, search);
  for (int trial = 0; trial < 4; ++trial) {
    const NodeId start(random.below(graph.node_count()));
    const NodeId goal(random.below(graph.node_count()));
    if (start == goal) continue;
    const auto trip_by = [&](Heed heed) {
      std::vector<StreetPoint> starts = search.points_near(graph.position(start), heed);
      std::vector<StreetPoint> goals = search.points_near(graph.position(goal), heed);
      std::erase_if(starts,
                    [&](const StreetPoint& each) { return graph.link(each.link).from != start; });
      std::erase_if(goals,
                    [&](const StreetPoint& each) { return graph.link(each.link).to != goal; });
      return search.shortest(starts, goals, RouteCost::kMetres, heed);
    };
    const std::optional<Trip> trip = trip_by(Heed::kRules);
    const double shortest = relaxed_metres(graph, rules.mask(), start, goal);
    REQUIRE(trip.has_value() == std::isfinite(shortest));
    if (!trip) continue;
    CHECK(std::abs(review.metres_along(*trip).back() - shortest) < 1e-3);
    for (const auto& move : review.blocked_moves(*trip)) CHECK_FALSE(move);
    double extra = 0;
    for (const TripDetour& detour : review.detours(*trip, trip_by(Heed::kNothing).value()))
      extra += detour.extra_metres;
    CHECK(std::abs(shortest - extra - relaxed_metres(graph, MoveMask(graph), start, goal)) < 1e-3);
  }
}

}  // namespace
}  // namespace rulenav::testing
