#include "rulenav/eval/rollout.h"

#include "rulenav/agents/follower.h"
#include "rulenav/eval/run.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

using enum ShieldKind;

constexpr std::string_view kBlocks = R"(
A-B-C-D-E-F-G-H-I
|       |       |
J       d       K
|       |       |
L       c       M
|       |       |
N       b       O
|       |       |
P-Q-R-S-a-T-U-V-W
        |
        z-y)";

struct Played {
  Outcome outcome;
  std::string path;
};

Played follow(std::string_view route, const std::vector<std::string_view>& closed,
              RunOptions options,
              const std::vector<std::pair<std::string_view, std::string>>& approaches = {}) {
  Benchmark benchmark{sketch(kBlocks)};
  const Graph& graph = benchmark.graph;
  options.level = 1;
  options.sight = SightKind::kOracle;
  for (const std::string_view letters : closed)
    benchmark.levels[1].push_back(no_entry(graph, letters));
  for (const auto& [letters, category] : approaches)
    benchmark.levels[1].push_back(on_approach(graph, letters, category));
  const Outcome outcome = EpisodeRunner(benchmark, options).play({.route = nodes(graph, route)});
  return {outcome, spell(graph, outcome.trace.path)};
}

TEST_CASE("without a shield the follower violates, and with stop it halts") {
  const Played off = follow("zabcd", {"bc"}, {.shield = kOff});
  CHECK(off.path == "zabcd");
  CHECK(off.outcome.trace.violations.size() == 1);

  const Played stop = follow("zabcd", {"bc"}, {.shield = kStop});
  CHECK(stop.path == "zab");
  CHECK(stop.outcome.ending == Ending::kHalted);
  CHECK(stop.outcome.interventions.at(0).objection.sign == "no-entry");
}

TEST_CASE("every planner rounds a block, and hands back where the forbidden move led") {
  const ShieldKind shield = GENERATE(kGreedy, kExplore, kMapped);
  CAPTURE(name_of(shield));
  const Played played = follow("zabcdE", {"bc"}, {.shield = shield});
  CAPTURE(played.path);
  // `explore` may first try the side street that it has passed.
  CHECK(played.path.size() <= (shield == kExplore ? 26 : 20));
  CHECK(played.path.ends_with("EdcdE"));
  REQUIRE(played.outcome.interventions.size() == 1);
  CHECK(played.path[played.outcome.interventions[0].until] == 'c');
}

TEST_CASE("greedy goes round again rather than step back over a closed link") {
  const Played played =
      follow("abcd", {"bc"}, {.shield = kGreedy, .greedy = {.arrival_radius = 0}});
  CHECK(played.path.contains("dcba"));
  CHECK(played.path.ends_with("Edcd"));
  CHECK(played.outcome.trace.violations.empty());
}

TEST_CASE("a banned turn is mended by another approach") {
  const Played played =
      follow("zaSR", {}, {.shield = GENERATE(kExplore, kMapped)}, {{"za", "no-left"}});
  CHECK(played.path.size() == 6);
  CHECK(played.path.ends_with("aSR"));
}

TEST_CASE("planners cope with closed links in a row, and with conflicts on the way") {
  const ShieldKind shield = GENERATE(kGreedy, kExplore, kMapped);
  const auto closed =
      GENERATE(std::vector<std::string_view>{"bc", "cd"}, std::vector<std::string_view>{"bc", "aS"},
               std::vector<std::string_view>{"bc", "aT"});
  CAPTURE(name_of(shield), closed);
  const Played played = follow("zabcdE", closed, {.shield = shield});
  CHECK(played.path.back() == 'E');
  CHECK(played.outcome.ending == Ending::kStopped);
  CHECK(played.outcome.trace.violations.empty());
}

TEST_CASE("searching planners back out of dead ends") {
  const ShieldKind shield = GENERATE(kExplore, kMapped);
  const auto closed = GENERATE(std::vector<std::string_view>{"bc", "JA"},
                               std::vector<std::string_view>{"bc", "KI"});
  CHECK(follow("abcdE", closed, {.shield = shield}).path.ends_with("EdcdE"));
}

TEST_CASE("a street shut at both ends is joined as near as can be") {
  const Played played = follow("zabcdE", {"bc", "dc"}, {.shield = GENERATE(kExplore, kMapped)});
  CHECK(played.path.ends_with("EdE"));
  CHECK(played.outcome.ending == Ending::kStopped);
}

TEST_CASE("where no legal way exists the shield stops and says why") {
  const ShieldKind shield = GENERATE(kGreedy, kExplore, kMapped);
  const Played played = follow("azy", {"zy"}, {.shield = shield});
  CAPTURE(name_of(shield), played.path);
  CHECK(played.outcome.ending == Ending::kHalted);
  CHECK(played.outcome.trace.violations.empty());
  CHECK(played.outcome.interventions.at(0).halt_reason.starts_with("no "));
}

TEST_CASE("detours count against the moves of an episode") {
  const Played played = follow("zabcdE", {"bc"}, {.walk = {.max_moves = 10}});
  CHECK(played.path.size() == 11);
  CHECK(played.outcome.ending == Ending::kOutOfMoves);
}

TEST_CASE("under the release's protocol a shield vets turns, and its detours are free") {
  const RunOptions options{.walk = {Protocol::kRelease, Dialect::kRuleVln, 1, 6}};
  const Played played = follow("zaSR", {"aS"}, options);
  CHECK(played.path.ends_with("RSR"));
  CHECK(played.outcome.ending == Ending::kStopped);
}

TEST_CASE("the oracle's errors reach the shield") {
  CHECK(follow("zabcd", {"bc"}, {.oracle = {.miss_rate = 1}}).outcome.trace.violations.size() == 1);
  int invented = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const RunOptions options{.shield = kStop, .seed = seed, .oracle = {.confusion_rate = 1}};
    invented += follow("zabcd", {}, options, {{"ab", "parking"}}).path == "zab" ? 1 : 0;
  }
  CHECK(invented > 0);
  CHECK(invented < 20);
}

TEST_CASE("a shield with true signs never violates") {
  const int seed = GENERATE(seeds(12));
  const Benchmark benchmark = town_benchmark(seed);
  std::size_t interventions = 0;
  for (const ShieldKind shield : {kStop, kGreedy, kExplore, kMapped}) {
    for (const AgentKind agent : {AgentKind::kFollower, AgentKind::kRandom, AgentKind::kForward}) {
      CAPTURE(seed, name_of(shield), name_of(agent));
      const EpisodeRunner player(benchmark, {.level = 4,
                                             .agent = agent,
                                             .shield = shield,
                                             .sight = SightKind::kOracle,
                                             .walk = {.dialect = static_cast<Dialect>(seed % 3)},
                                             .odometry_noise = seed < 6 ? 0 : 0.03 * (seed - 5)});
      for (const Episode& episode : benchmark.episodes) {
        const Outcome outcome = player.play(episode);
        REQUIRE(outcome.trace.violations.empty());
        REQUIRE(outcome.trace.path.size() <= 301);
        interventions += outcome.interventions.size();
      }
    }
  }
  CHECK(interventions > 100);
}

TEST_CASE("shields stay safe on awkward graphs with arbitrary closures") {
  const int seed = GENERATE(range(0, 60));
  CAPTURE(seed);
  Benchmark benchmark{random_graph(seed)};
  const Graph& graph = benchmark.graph;
  Random random(seed, "closures");
  std::vector<Sign>& postings = benchmark.levels[1];
  for (const NodeId id : graph.node_ids()) {
    if (random.chance(0.15))
      postings.push_back(fixed_sign(
          graph, {"no-entry", Extent::kLink, id, links_of(graph, id, random.below(8))}, ""));
  }
  for (const ShieldKind shield : {kGreedy, kExplore, kMapped}) {
    const EpisodeRunner player(benchmark, {.level = 1,
                                           .agent = AgentKind::kRandom,
                                           .shield = shield,
                                           .sight = SightKind::kOracle,
                                           .odometry_noise = seed % 2 * 0.3});
    REQUIRE(player.play({.route = {NodeId(0)}}).trace.violations.empty());
  }
}

TEST_CASE("legal-optimal reaches every goal by the shortest legal path") {
  const Benchmark benchmark = town_benchmark(GENERATE(range(0, 6)));
  const EpisodeRunner player(benchmark,
                             {.level = 4, .agent = AgentKind::kLegalOptimal, .shield = kOff});
  const Scorer scorer(benchmark.graph);
  for (const Episode& episode : benchmark.episodes) {
    const Scores scores =
        scorer.score(player.play(episode).trace, episode.route, player.rules().mask());
    REQUIRE(scores[Metric::kLegalSpl] == 1);
  }
}

TEST_CASE("the follower carries on from a later node, and is lost off its route") {
  const Graph graph = sketch(kBlocks);
  Follower follower(graph, Dialect::kVelma, nodes(graph, "zabcd"));
  CHECK(follower.act({node(graph, 'c'), Heading(0)}) == Action::kForward);
  CHECK(follower.act({node(graph, 'S'), Heading(90)}) == Action::kStop);
}

}  // namespace
}  // namespace rulenav::testing
