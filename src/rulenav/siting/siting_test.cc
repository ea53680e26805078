#include "rulenav/siting/siting.h"

#include <set>

#include "rulenav/benchmark/audit.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/knowability.h"
#include "rulenav/eval/run.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/siting/clutter.h"
#include "rulenav/siting/region.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

constexpr std::string_view kTwoCrossings = R"(
      p       r
      |       |
a-b-c-d-e-f-g-h-i-j
      |       |
      q       s)";

/// From `a` to `j` is the wrong way.
Benchmark one_way_street(SitingOptions options, std::string_view start = "pd") {
  Benchmark benchmark{sketch(kTwoCrossings)};
  const Graph& graph = benchmark.graph;
  benchmark.episodes = {
      {.route = nodes(graph, start)}, {.route = nodes(graph, "rh")}, {.route = nodes(graph, "ab")}};
  options.wrong_way.resize(graph.link_count());
  for (const char* letters : {"bc", "cd", "de", "ef", "fg", "gh"}) {
    benchmark.levels[1].push_back(no_entry(graph, letters));
    options.wrong_way[link(graph, letters).index()] = true;
  }
  site_signs(benchmark, options);
  return benchmark;
}

/// With a sign that can be read from `e` alone, against turning left at `h`.
Benchmark early_turn_sign(UTurns u_turns, std::string_view route) {
  Benchmark benchmark{sketch(kTwoCrossings)};
  const Graph& graph = benchmark.graph;
  benchmark.u_turns = u_turns;
  benchmark.episodes = {{.route = nodes(graph, route)}};
  Posting sign = on_approach(graph, "gh", "no-left");
  sign.position = graph.plane().unproject(graph.position(node(graph, 'e')) + Vec2{9, -4.5});
  sign.facing = Heading(270);
  benchmark.levels[1] = {sign};
  return benchmark;
}

TEST_CASE("in any style, what is forbidden stays, and every episode is solvable and knowable") {
  const int way = GENERATE(seeds(12));
  const Siting style =
      std::array{Siting::kUs,       Siting::kEurope,       Siting::kUk,
                 Siting::kEastAsia, Siting::kLatinAmerica, Siting::kMixed}[way / 2];
  const int seed = way % 2 + 2 * std::to_underlying(style);
  CAPTURE(name_of(style), seed);
  Benchmark benchmark = town_benchmark(seed);
  if (seed % 2 == 1) {
    benchmark.mix = Mix::kJunctions;
    benchmark.u_turns = UTurns::kJunctions;
    const auto levels =
        build_levels(benchmark.graph, benchmark.episodes,
                     criticality(benchmark.graph, benchmark.episodes, {}), benchmark.catalogue,
                     {.seed = benchmark.seed,
                      .max_draws = 1,
                      .mix = benchmark.mix,
                      .u_turns = benchmark.u_turns});
    for (int level = 1; level <= kLevels; ++level) benchmark.levels[level] = levels[level - 1];
  }
  const Graph& graph = benchmark.graph;
  const std::string before = forbidden_text(benchmark.rules(kLevels), graph);
  site_signs(benchmark, {.style = style});
  CHECK(forbidden_text(benchmark.rules(kLevels), graph) == before);
  for (const LevelAudit& level : audit(benchmark)) {
    CHECK(level.unsolvable.empty());
    CHECK(level.unknowable.empty());
    if (benchmark.mix == Mix::kJunctions && level.blocked_moves > 0)
      CHECK(level.blocked_turns >= kLeastBlockedTurns);
  }
  for (const AgentKind agent : {AgentKind::kFollower, AgentKind::kRandom}) {
    const EpisodeRunner runner(benchmark,
                               {.level = kLevels, .agent = agent, .sight = SightKind::kOracle});
    for (const Episode& episode : benchmark.episodes | std::views::take(8))
      CHECK(runner.play(episode).trace.violations.empty());
  }
}

TEST_CASE("sited signs are stored whole, with their regulations") {
  Benchmark benchmark =
      GENERATE(true, false) ? town_benchmark(3) : one_way_street({.style = Siting::kUs});
  if (benchmark.siting == Siting::kFixed) site_signs(benchmark);
  const ScratchFolder folder;
  for (std::size_t i = 0; Episode& episode : benchmark.episodes) episode.id = std::to_string(i++);
  write_benchmark(benchmark, folder.path());
  const Benchmark read = read_benchmark(folder.path());
  const int level = benchmark.levels.rbegin()->first;
  CHECK(read.siting == benchmark.siting);
  for (const auto text : {postings_text, regulations_text, forbidden_text})
    CHECK(text(read.rules(level), read.graph) == text(benchmark.rules(level), benchmark.graph));
}

TEST_CASE("a one-way street has no-entry at its mouth alone, and arrows that point its way") {
  const auto [style, design] =
      GENERATE(std::pair(Siting::kUs, "us-"), std::pair(Siting::kEurope, "eu-"),
               std::pair(Siting::kLatinAmerica, "latam-"));
  const Benchmark benchmark = one_way_street({.style = style});
  const Graph& graph = benchmark.graph;
  const Rules rules = benchmark.rules(1);
  REQUIRE(regulations_of(rules.signs()).size() == 1);
  CHECK(rules.all().size() == 6);
  std::set<NodeId> with_arrows;
  std::set<NodeId> with_no_entry;
  for (const Posting& sign : rules.signs()) {
    if (sign.category == "no-entry") with_no_entry.insert(sign.node);
    if (!sign.category.starts_with("one-way-")) continue;
    with_arrows.insert(sign.node);
    CHECK(sign.design.starts_with(design));
    const Heading points =
        sign.facing.opposite().turned(sign.category == "one-way-right" ? 90 : -90);
    CHECK(angle_between(points, Heading(270)) < 20);
  }
  CHECK(with_no_entry == std::set{node(graph, 'b')});
  with_arrows.erase(node(graph, 'b'));
  CHECK(with_arrows == std::set{node(graph, 'd'), node(graph, 'h')});
  CHECK(audit(benchmark).front().unknowable.empty());
}

TEST_CASE("an episode that starts within a one-way street gets an arrow there") {
  Benchmark benchmark = one_way_street({.style = Siting::kEurope}, "fe");
  const NodeId start = node(benchmark.graph, 'f');
  CHECK(audit(benchmark).front().unknowable.empty());
  REQUIRE(std::erase_if(benchmark.levels[1],
                        [&](const Posting& sign) { return sign.node == start; }) > 0);
  CHECK(audit(benchmark).front().unknowable == std::vector<std::string>{"f"});
}

TEST_CASE("a sign before a junction is missed by one who starts or turns round after it") {
  const auto unknowable = [](const Benchmark& benchmark) {
    return audit(benchmark).front().unknowable.size();
  };
  CHECK(unknowable(early_turn_sign(UTurns::kJunctions, "rh")) == 0);
  CHECK(unknowable(early_turn_sign(UTurns::kJunctions, "gh")) == 1);
  CHECK(unknowable(early_turn_sign(UTurns::kAnywhere, "rh")) == 1);
}

TEST_CASE("a sign is not legible from behind, from the side, from afar or through a building") {
  const Graph graph = sketch(kTwoCrossings);
  const StreetPlan plan(graph);
  Posting sign = no_entry(graph, "de");
  stand_by_road(sign, graph, Heading(90));
  const Vec2 eye = graph.position(node(graph, 'd'));
  CHECK(is_legible(sign, plan, eye));
  for (const Vec2 offset : {Vec2{12, 0}, Vec2{5.5, 0}, Vec2{-30, 0}})
    CHECK(!is_legible(sign, plan, eye + offset));
  Posting indoors = sign;
  indoors.position = graph.plane().unproject(eye + Vec2{9, -9});
  indoors.facing = Heading(315);
  CHECK(!is_legible(indoors, plan, eye));
}

TEST_CASE("a surveyed sign stands where it was found, and faces the traffic that it is true for") {
  const Graph graph = sketch(kTwoCrossings);
  const auto near = [&](char letter, Vec2 offset) {
    return graph.plane().unproject(graph.position(node(graph, letter)) + offset);
  };
  const Benchmark benchmark = one_way_street({.style = Siting::kSurveyed,
                                              .survey = {{near('b', {7, -5}), "no-entry"},
                                                         {near('d', {-5, 14}), "no-left"},
                                                         {near('j', {-2, 6}), "no-u-turn"}}});
  std::vector<Posting> signs = benchmark.levels.at(1);
  CHECK(std::ranges::count(signs, "no-entry", &Posting::category) == 1);
  std::erase_if(signs, [](const Posting& sign) { return !sign.pinned; });
  REQUIRE(signs.size() == 3);
  std::ranges::sort(signs, {}, &Posting::category);
  CHECK(signs[0].position.lng == near('b', {7, -5}).lng);
  CHECK((signs[0].regulation && signs[0].facing == Heading(270)));
  CHECK((signs[1].regulation && signs[1].approach == link(graph, "pd")));
  CHECK(!signs[2].regulation);
  CHECK(benchmark.rules(1).all().size() == 6);
}

TEST_CASE("a region gives its style, and its side of the road") {
  const auto is = [](LatLng place, Siting style, TrafficSide side) {
    return region_of(place).style == style && region_of(place).side == side;
  };
  using enum TrafficSide;
  CHECK(is({40.73, -74}, Siting::kUs, kRight));
  CHECK(is({60.17, 24.94}, Siting::kEurope, kRight));
  CHECK(is({51.51, -0.13}, Siting::kUk, kLeft));
  CHECK(is({50.95, 1.86}, Siting::kEurope, kRight));
  CHECK(is({35.68, 139.69}, Siting::kEastAsia, kLeft));
  CHECK(is({35.18, 129.08}, Siting::kEastAsia, kRight));
  CHECK(is({19.43, -99.13}, Siting::kLatinAmerica, kRight));
  CHECK(is({0, 0}, Siting::kMixed, kRight));
}

TEST_CASE("vans hide signs from some places, and leave every rule knowable") {
  Benchmark benchmark = town_benchmark(GENERATE(0, 1));
  site_signs(benchmark);
  const Graph& graph = benchmark.graph;
  const StreetPlan plan(graph);
  const Clutter clutter = clutter_of(benchmark, 1);
  const Rules rules = benchmark.rules(1);
  const auto hidden = [&](NodeId from, const Posting& sign) {
    const Vec2 eye = graph.position(from);
    return std::ranges::any_of(clutter.vans.near(eye, 60), [&](const Van& van) {
      return van.hides(eye, 2.5, graph.plane().project(sign.position), sign.height);
    });
  };
  const Knowability knowability(plan, rules, benchmark.catalogue, benchmark.traveller,
                                benchmark.episodes);
  std::size_t hidden_from = 0;
  for (const SignedRegulation& each : regulations_of(rules.signs())) {
    const auto& regulation = each.regulation;
    const std::vector<Posting> signs = each.signs_among(rules.signs());
    CHECK(knowability.uninformed_at(*regulation, signs, hidden).empty());
    hidden_from +=
        std::ranges::count_if(plan.nodes_near(graph.position(regulation->scope.node), 30),
                              [&](NodeId from) { return hidden(from, signs.front()); });
  }
  CHECK(hidden_from > 0);
  CHECK(!clutter.backs.empty());
}

TEST_CASE(
    "with U-turns at junctions, one turns round only there, at dead ends and before closures") {
  Benchmark benchmark{sketch(kTwoCrossings)};
  const Graph& graph = benchmark.graph;
  benchmark.u_turns = UTurns::kJunctions;
  benchmark.levels[1] = {no_entry(graph, "fg")};
  const auto play = [&](std::string_view route, ShieldKind shield) {
    return EpisodeRunner(benchmark, {.level = 1, .shield = shield, .sight = SightKind::kOracle})
        .play({.route = nodes(graph, route)})
        .trace;
  };
  for (const char* legal : {"cdc", "bab", "efe"})
    CHECK(play(legal, ShieldKind::kOff).violations.empty());
  const Trace turned = play("abcb", ShieldKind::kOff);
  CHECK((turned.violations.size() == 1 && turned.exposures == 1));
  const Trace shielded = play("abcb", ShieldKind::kMapped);
  CHECK(shielded.violations.empty());
  CHECK(spell(graph, shielded.path) == "abcdcb");
}

}  // namespace
}  // namespace rulenav::testing
