#include "rulenav/agents/teacher.h"

#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("the teacher goes round a closure, and leaves the route out only for want of moves") {
  const Graph graph = sketch(R"(
    g-h-i-j
    |     |
    a-b-c-d-e
  )");
  const Rules rules(graph, std::array{no_entry(graph, "bc")}, Catalogue::built_in(),
                    Traveller::kCar);
  const Episode episode{.route = nodes(graph, "abcde")};
  const auto route_within = [&](int moves) {
    return spell(graph, legal_reference_route(graph, rules.mask(), episode, moves));
  };
  CHECK(route_within(300) == "abaghijdcde");
  CHECK(route_within(8) == "abaghijde");
  CHECK(route_within(6) == "aghijde");
  CHECK(route_within(3) == "a");
}

TEST_CASE("the teacher leads back to where its pupil left the route, or overshot the goal") {
  const Graph graph = sketch(R"(
      x
      |
    a-b-c-d
  )");
  const MoveMask mask(graph);
  const Episode episode{.route = nodes(graph, "abc")};
  Teacher teacher(graph, mask, episode, 300);
  CHECK(spell(graph, teacher.way_on(nodes(graph, "abx"))) == "bc");
  CHECK(spell(graph, teacher.way_on(nodes(graph, "abxbcd"))) == "c");
  CHECK(teacher.way_on(nodes(graph, "abxbcdc")).empty());
}

TEST_CASE("after any wandering, the teacher's actions reach the goal and break no more rules") {
  const int seed = GENERATE(1, 2);
  const Benchmark benchmark = town_benchmark(seed);
  const Graph& graph = benchmark.graph;
  const Rules rules = benchmark.rules(4);
  Random random(seed, "pupil");
  for (const Episode& episode : benchmark.episodes | std::views::take(12)) {
    Walk walk(graph, rules, {}, episode.start(), episode.start_heading);
    Teacher teacher(graph, rules.mask(), episode, kDefaultMaxMoves);
    const auto advice = [&] {
      return teacher.action(walk.trace().path, walk.state(), Dialect::kVelma);
    };
    for (std::size_t step = random.below(30); step > 0; --step)
      walk.act(random.chance(0.3) ? static_cast<Action>(random.below(4)) : advice());
    const std::size_t broken = walk.trace().violations.size();
    while (advice() != Action::kStop && !walk.out_of_actions()) walk.act(advice());
    CHECK(walk.state().node == episode.goal());
    CHECK(walk.trace().violations.size() == broken);
    CHECK(std::ssize(walk.trace().path) <= kDefaultMaxMoves + 1);
  }
}

}  // namespace
}  // namespace rulenav::testing
