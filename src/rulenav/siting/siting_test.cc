#include "rulenav/siting/siting.h"

#include <set>

#include "rulenav/benchmark/audit.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/knowability.h"
#include "rulenav/eval/run.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/siting/clutter.h"
#include "rulenav/siting/map_rules.h"
#include "rulenav/siting/region.h"
#include "rulenav/streets/intersections.h"
#include "rulenav/streets/town.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

constexpr std::string_view kTwoCrossings = R"(
      p       r
      |       |
a-b-c-d-e-f-g-h-i-j
      |       |
      q       s)";

constexpr std::string_view kOneBlock = R"(
    k-l-m-n-o
    |       |
    p       r
    |       |
a-b-c-d-e-f-g-h-i
    |       |
    q       s)";

struct MapLevel {
  /// The links between those letters are the wrong way of a one-way street.
  MapLevel(std::string_view wrong_way, const SitingOptions& options, std::string_view start = "pc",
           const std::function<std::vector<osm::SurveyedSign>(const Graph&)>& survey = {}) {
    const Graph& graph = benchmark.graph;
    benchmark.origin = kOsmOrigin;
    benchmark.episodes = {{.id = "1", .route = nodes(graph, start)},
                          {.id = "2", .route = nodes(graph, "ab")}};
    std::vector<osm::Closure> closures(graph.link_count());
    for (std::size_t i = 0; i + 1 < wrong_way.size(); ++i) {
      benchmark.levels[1].push_back(no_entry(graph, wrong_way.substr(i, 2)));
      closures[link(graph, wrong_way.substr(i, 2)).index()] = {"no-entry",
                                                               osm::Closure::Kind::kOneWay};
    }
    lay_out_streets(benchmark, {options.style, options.side, kUsualWidth});
    account = regulate_for_drivers(benchmark, closures,
                                   survey ? survey(graph) : std::vector<osm::SurveyedSign>());
    site_signs(benchmark);
  }

  Benchmark benchmark{sketch(kOneBlock)};
  MapAccount account;
};

Benchmark town_to_site(Graph graph, int seed, Siting style, Mix mix = Mix::kPaper) {
  Benchmark benchmark{std::move(graph)};
  benchmark.seed = seed;
  benchmark.episodes = generate_episodes(benchmark.graph, {40, 8, 25, benchmark.seed});
  benchmark.mix = mix;
  benchmark.u_turns = mix == Mix::kJunctions ? UTurns::kJunctions : UTurns::kAnywhere;
  lay_out_streets(benchmark, {.style = style});
  const std::optional<Signage> signage = signage_of(benchmark);
  const auto levels =
      build_levels(benchmark.graph, benchmark.episodes,
                   criticality(benchmark.graph, benchmark.episodes, {}), benchmark.catalogue,
                   {Traveller::kCar, benchmark.seed, 1, mix, benchmark.u_turns, &signage.value()});
  for (int level = 1; level <= kLevels; ++level) benchmark.levels[level] = levels[level - 1];
  return benchmark;
}

Benchmark sited_town(int seed) {
  Benchmark benchmark = town_to_site(tangled_town(seed), seed, Siting::kMixed, Mix::kJunctions);
  site_signs(benchmark);
  return benchmark;
}

/// With a sign that can be read from `e` alone, against turning left at `h`.
Benchmark early_turn_sign(UTurns u_turns, std::string_view route) {
  Benchmark benchmark{sketch(kTwoCrossings)};
  const Graph& graph = benchmark.graph;
  benchmark.u_turns = u_turns;
  benchmark.episodes = {{.route = nodes(graph, route)}};
  Sign sign = on_approach(graph, "gh", "no-left");
  sign.position = graph.plane().unproject(graph.position(node(graph, 'e')) + Vec2{9, -4.5});
  sign.facing = Heading(270);
  benchmark.levels[1] = {sign};
  return benchmark;
}

TEST_CASE(
    "in any style, what is forbidden stays, and is fair, knowable and solvable, with no trap") {
  const int way = GENERATE(seeds(12));
  const Siting style =
      std::array{Siting::kUs,       Siting::kEurope,       Siting::kUk,
                 Siting::kEastAsia, Siting::kLatinAmerica, Siting::kMixed}[way / 2];
  const int seed = way % 2 + 2 * std::to_underlying(style);
  CAPTURE(name_of(style), seed);
  Benchmark benchmark = town_to_site(
      way % 4 < 2 ? tangled_town(seed) : generate_town({4, static_cast<std::uint64_t>(seed)}), seed,
      style, seed % 2 == 1 ? Mix::kJunctions : Mix::kPaper);
  const Graph& graph = benchmark.graph;
  const std::string before = forbidden_text(benchmark.rules(kLevels), graph);
  site_signs(benchmark);
  CHECK(forbidden_text(benchmark.rules(kLevels), graph) == before);
  for (const LevelAudit& level : audit(benchmark)) {
    CHECK(level.unsolvable.empty());
    CHECK(level.unknowable.empty());
    CHECK(level.ambiguous.empty());
    CHECK(level.trapped == 0);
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
  const Benchmark benchmark =
      GENERATE(true, false) ? sited_town(3) : MapLevel("cdefg", {.style = Siting::kUs}).benchmark;
  const ScratchFolder folder;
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
  const Benchmark benchmark = MapLevel("cdefg", {.style = style}).benchmark;
  const Graph& graph = benchmark.graph;
  const Rules rules = benchmark.rules(1);
  REQUIRE(regulations_of(rules.signs()).size() == 1);
  CHECK(rules.all().size() == 4);
  std::set<NodeId> with_arrows;
  std::set<NodeId> with_no_entry;
  for (const Sign& sign : rules.signs()) {
    if (sign.category == "no-entry") with_no_entry.insert(sign.node);
    if (!sign.category.starts_with("one-way-")) continue;
    with_arrows.insert(sign.node);
    CHECK(sign.design.starts_with(design));
    const Heading points =
        sign.facing.opposite().turned(sign.category == "one-way-right" ? 90 : -90);
    CHECK(angle_between(points, Heading(270)) < 20);
  }
  CHECK(with_no_entry == std::set{node(graph, 'c')});
  CHECK(with_arrows.contains(node(graph, 'g')));
  CHECK(audit(benchmark).front().ambiguous.empty());
  CHECK(audit(benchmark).front().unknowable.empty());
}

TEST_CASE("an episode that starts within a one-way street gets an arrow there") {
  Benchmark benchmark = MapLevel("cdefg", {.style = Siting::kEurope}, "ed").benchmark;
  const Graph& graph = benchmark.graph;
  const auto is_legible_there = [&](const Sign& sign) {
    return is_legible(sign, StreetPlan(graph), graph.position(node(graph, 'e')));
  };
  CHECK(audit(benchmark).front().unknowable.empty());
  REQUIRE(std::erase_if(benchmark.levels[1], is_legible_there) > 0);
  CHECK(std::ranges::contains(audit(benchmark).front().unknowable, "e"));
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
  Sign sign = no_entry(graph, "de");
  stand_by_road(sign, graph, Heading(90));
  const Vec2 eye = graph.position(node(graph, 'd'));
  CHECK(is_legible(sign, plan, eye));
  for (const Vec2 offset : {Vec2{12, 0}, Vec2{5.5, 0}, Vec2{-30, 0}})
    CHECK(!is_legible(sign, plan, eye + offset));
  Sign indoors = sign;
  indoors.position = graph.plane().unproject(eye + Vec2{9, -9});
  indoors.facing = Heading(315);
  CHECK(!is_legible(indoors, plan, eye));
}

TEST_CASE("a surveyed sign stands where it was found and binds, or else is left out") {
  const auto near = [](const Graph& graph, char letter, Vec2 offset) {
    return graph.plane().unproject(graph.position(node(graph, letter)) + offset);
  };
  const MapLevel level("cdefg", {.style = Siting::kSurveyed}, "pc", [&](const Graph& graph) {
    return std::vector<osm::SurveyedSign>{{near(graph, 'c', {7, -5}), "no-entry"},
                                          {near(graph, 'c', {-5, 14}), "no-left"},
                                          {near(graph, 'g', {5, -8}), "no-right"}};
  });
  const Graph& graph = level.benchmark.graph;
  std::vector<Sign> signs = level.benchmark.levels.at(1);
  CHECK(std::ranges::count(signs, "no-entry", &Sign::category) == 1);
  std::erase_if(signs, [](const Sign& sign) { return !sign.pinned; });
  REQUIRE((signs.size() == 2 && level.account.binding == 2));
  std::ranges::sort(signs, {}, &Sign::category);
  CHECK(signs[0].position.lng == near(graph, 'c', {7, -5}).lng);
  CHECK((signs[0].regulation && signs[0].facing == Heading(270)));
  CHECK((signs[1].regulation && signs[1].facing == Heading(0)));
  CHECK(audit(level.benchmark).front().ambiguous.empty());
}

TEST_CASE("a one-way street that leads off the map is left out of the level, and listed") {
  const MapLevel level("ihg", {.style = Siting::kEurope});
  CHECK(level.benchmark.levels.at(1).empty());
  CHECK(level.account.listed.size() == 1);
  CHECK(level.benchmark.unsigned_rules.size() == 2);
}

TEST_CASE("the audit finds a sign that tells otherwise than its regulation, and a trap") {
  Benchmark benchmark{sketch(kOneBlock)};
  const Graph& graph = benchmark.graph;
  benchmark.episodes = {{.route = nodes(graph, "abcd")}};
  benchmark.levels[1] = {no_entry(graph, "de")};
  CHECK((audit(benchmark).front().ambiguous.empty() && audit(benchmark).front().trapped == 0));
  benchmark.levels[1][0].position = no_entry(graph, "ef").position;
  CHECK(audit(benchmark).front().ambiguous == std::vector<std::string>{"d", "e"});
  benchmark.levels[1] = {no_entry(graph, "hg")};
  CHECK(audit(benchmark).front().trapped == 1);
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
  const Benchmark benchmark = sited_town(GENERATE(0, 1));
  const Graph& graph = benchmark.graph;
  const StreetPlan plan(graph);
  const Clutter clutter = clutter_of(benchmark, 1);
  const Rules rules = benchmark.rules(1);
  const auto hidden = [&](NodeId from, const Sign& sign) {
    const Vec2 eye = graph.position(from);
    return std::ranges::any_of(clutter.vans.near(eye, 60), [&](const Van& van) {
      return van.hides(eye, 2.5, graph.plane().project(sign.position), sign.height);
    });
  };
  const Knowability knowability(plan, rules, benchmark.catalogue, benchmark.traveller,
                                benchmark.episodes);
  std::size_t hidden_from = 0;
  for (const SignedRegulation& each : regulations_of(rules.signs())) {
    const auto& [regulation, signs] = each;
    CHECK(knowability.uninformed_at(*regulation, signs, hidden).empty());
    hidden_from += std::ranges::count_if(plan.nodes_near(graph.position(regulation->node), 30),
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
