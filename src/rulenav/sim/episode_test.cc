#include "rulenav/sim/episode.h"

#include <set>

#include "rulenav/sim/episode_generator.h"
#include "rulenav/streets/distances.h"
#include "rulenav/streets/town.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("the three layouts of episodes read alike") {
  const Graph graph = sketch("a-b-c");
  const std::string text = GENERATE(
      R"({"route_id": 7, "navigation_text": "Go.", "route_panoids": ["b", "c"], "start_heading": 90.0})",
      R"({"id": 7, "instructions_id": 9, "navigation_text": "Go.", "route_panoids": ["b", "c"], "start_heading": 90})",
      R"([{"instructions_id": 7, "instructions": "Go.", "route": {"pano_path": ["b", "c"], "initial_heading": 90}}])");
  CHECK(episodes_text(read_episodes({"e", text}, graph), graph) ==
        R"({"route_id":7,"navigation_text":"Go.","route_panoids":["b","c"],"start_heading":90})"
        "\n");
}

TEST_CASE("the start heading is a choice") {
  const Graph graph = sketch("a-b-c");
  const Episode episode{.route = nodes(graph, "bc"), .start_heading = Heading(350)};
  CHECK(initial_heading(graph, episode, StartHeading::kKeep, 0) == Heading(350));
  CHECK(initial_heading(graph, episode, StartHeading::kRelease, 0) == Heading(350));
  const Episode unset{.route = episode.route};
  for (int seed = 0; seed < 10; ++seed) {
    CHECK(initial_heading(graph, unset, StartHeading::kRelease, seed) ==
          initial_heading(graph, unset, StartHeading::kRandom, seed));
  }
  CHECK(initial_heading(graph, episode, StartHeading::kNearest, 0) == Heading(270));
  CHECK(initial_heading(graph, episode, StartHeading::kRoute, 0) == Heading(90));
  std::set<double> drawn;
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    drawn.insert(initial_heading(graph, episode, StartHeading::kRandom, seed).degrees());
  CHECK(drawn == std::set{90.0, 270.0});
}

TEST_CASE("generated routes are shortest paths of the length asked for") {
  const Graph town = generate_town({4, 1});
  const auto episodes = generate_episodes(town, {30, 10, 20});
  for (const Episode& episode : read_episodes({"e", episodes_text(episodes, town)}, town)) {
    const auto moves = std::ssize(episode.route) - 1;
    CHECK((moves >= 10 && moves <= 20));
    CHECK(moves == distance_between(town, episode.start(), episode.goal()));
  }
}

TEST_CASE("an instruction counts junctions and names the turn") {
  const Graph graph = sketch(R"(
      h
      |
  f   g
  |   |
a-b-c-d-e)",
                             15);
  Random random(0, "test");
  const std::string text = describe_route(graph, nodes(graph, "abcdgh"), random);
  CAPTURE(text);
  CHECK(text.contains("the second"));
  CHECK(text.contains("a left"));
  CHECK(text.ends_with("Stop after about 30 metres."));
}

}  // namespace
}  // namespace rulenav::testing
