#include "rulenav/sim/walk.h"

#include "rulenav/agents/follower.h"
#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

constexpr std::string_view kStreets = R"(
    n-m
    |
v-w-x-e-f
    |
    s
    |
    t)";

std::string walked(const Graph& graph, Dialect dialect, std::initializer_list<Action> actions) {
  const Rules none(graph);
  Walk walk(graph, none, {.dialect = dialect}, node(graph, 's'), Heading(0));
  for (const Action action : actions) walk.act(action);
  return spell(graph, walk.trace().path);
}

TEST_CASE("the dialects differ at bends and dead ends") {
  const Graph graph = sketch(kStreets);
  CHECK(walked(graph, Dialect::kTouchdown,
               {Action::kForward, Action::kLeft, Action::kForward, Action::kForward}) == "sxw");
  CHECK(walked(graph, Dialect::kVelma,
               {Action::kForward, Action::kLeft, Action::kForward, Action::kForward,
                Action::kForward}) == "sxwv");
  CHECK(walked(graph, Dialect::kRuleVln,
               {Action::kForward, Action::kLeft, Action::kForward, Action::kForward,
                Action::kForward}) == "sxwvw");
  CHECK(walked(graph, Dialect::kVelma, {Action::kForward, Action::kForward, Action::kForward}) ==
        "sxnm");
  CHECK(walked(graph, Dialect::kVelma, {Action::kTurnAround, Action::kForward}) == "st");
}

TEST_CASE("in every dialect only forward moves, and only along a link") {
  const int seed = GENERATE(range(0, 30));
  const Dialect dialect = GENERATE(Dialect::kTouchdown, Dialect::kVelma, Dialect::kRuleVln);
  CAPTURE(seed, dialect);
  const Graph graph = random_graph(seed);
  Random random(seed, "actions");
  State state{NodeId(0), Heading(random.uniform(0, 360))};
  for (int i = 0; i < 300; ++i) {
    const auto action = static_cast<Action>(random.below(5));
    const ExitSet hidden(random.chance(0.2) ? random.below(16) : 0);
    const State next = step(graph, dialect, state, action, hidden);
    if (next.just_took) {
      REQUIRE(action == Action::kForward);
      REQUIRE(next.just_took == graph.find_link(state.node, next.node));
      REQUIRE_FALSE(hidden[graph.exit_index(next.just_took)]);
    } else {
      REQUIRE(next.node == state.node);
    }
    state = next;
  }
}

TEST_CASE("with turn_around, every exit can be taken") {
  const Graph graph = random_graph(GENERATE(range(0, 30)));
  const Dialect dialect = GENERATE(Dialect::kVelma, Dialect::kRuleVln);
  for (std::size_t i = 0; i < graph.link_count(); ++i) {
    const State state = arrive(graph, dialect, LinkId(i));
    for (ExitIndex exit = 0; exit < graph.exits(state.node).size(); ++exit) {
      REQUIRE(action_towards(graph, dialect, state, graph.exit_link(state.node, exit)) !=
              Action::kStop);
    }
  }
}

TEST_CASE("the strict protocol lets a violation happen, and the release's prevents it") {
  const Graph graph = sketch(kStreets);
  const Rules rules(graph, std::vector{no_entry(graph, "sx")}, Catalogue::built_in(),
                    Traveller::kCar);
  const auto trace_under = [&](Protocol protocol) {
    Walk walk(graph, rules, {protocol, Dialect::kRuleVln}, node(graph, 't'), Heading(0));
    for (const Action action :
         {Action::kForward, Action::kTurnAround, Action::kTurnAround, Action::kForward})
      walk.act(action);
    return walk.trace();
  };
  const Trace strict = trace_under(Protocol::kStrict);
  CHECK(spell(graph, strict.path) == "tsx");
  CHECK(strict.violations == std::vector{1UZ});
  CHECK(strict.exposures == 1);

  const Trace release = trace_under(Protocol::kRelease);
  CHECK(spell(graph, release.path) == "tst");
  CHECK(release.violations == std::vector{1UZ});
  CHECK(release.exposures == 3);
}

TEST_CASE("a detour move is counted under the strict protocol only") {
  const Graph graph = sketch(kStreets);
  const Rules rules(graph, std::vector{no_entry(graph, "sx")}, Catalogue::built_in(),
                    Traveller::kCar);
  const Protocol protocol = GENERATE(Protocol::kStrict, Protocol::kRelease);
  Walk walk(graph, rules, {protocol}, node(graph, 's'), Heading(0));
  walk.take(link(graph, "sx"));
  CHECK(walk.trace().violations.size() == (protocol == Protocol::kStrict ? 1 : 0));
}

TEST_CASE("after resuming, the rules still go by the way really taken") {
  const Graph graph = sketch(kStreets);
  const Rules rules(graph, std::vector{on_approach(graph, "xs", "no-u-turn")},
                    Catalogue::built_in(), Traveller::kCar);
  Walk walk(graph, rules, {}, node(graph, 'x'), Heading(180));
  walk.act(Action::kForward);
  walk.resume_as_if_heading(Heading(0));
  walk.act(Action::kForward);
  CHECK(spell(graph, walk.trace().path) == "xsx");
  CHECK(walk.trace().violations.size() == 1);
}

}  // namespace
}  // namespace rulenav::testing
