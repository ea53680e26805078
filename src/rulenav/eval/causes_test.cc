#include "rulenav/eval/causes.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// A street with a no-entry sign at b, towards c.
struct LostEpisode {
  LostEpisode() { stand_by_road(sign, graph, Heading(90)); }

  /// The shield believes in a sign from the start, so many metres east of the true one.
  void believe(const std::string& category, double metres_off) {
    const Vec2 offset = graph.plane().project(sign.position) - graph.position(node(graph, 'a'));
    outcome.signs.push_back({0, {1, category, 0.9, offset + Vec2{metres_off, 0}}});
  }

  Cause cause() const {
    const Rules rules(graph, {&sign, 1}, Catalogue::built_in(), Traveller::kCar);
    return cause_of_loss(outcome, graph, rules, {.route = nodes(graph, "abc")});
  }

  Graph graph = sketch("a-b-c-d");
  Sign sign = no_entry(graph, "bc");
  Outcome outcome;
};

TEST_CASE("a violation is put down to what the map had where the sign stands") {
  const auto [category, metres_off, cause] =
      GENERATE(table<std::string, double, Cause>({{"no-entry", 1, Cause::kWrongStreet},
                                                  {"no-left", 1, Cause::kMisread},
                                                  {"no-entry", 9, Cause::kNotSeen}}));
  LostEpisode lost;
  lost.outcome.trace = {.path = nodes(lost.graph, "abc"), .violations = {1}};
  lost.believe(category, metres_off);
  CHECK(lost.cause() == cause);
}

TEST_CASE("only what the map held at the move counts") {
  const auto [withdrawn_at, cause] =
      GENERATE(table<std::size_t, Cause>({{1, Cause::kNotSeen}, {2, Cause::kWrongStreet}}));
  LostEpisode lost;
  lost.outcome.trace = {.path = nodes(lost.graph, "abc"), .violations = {1}};
  lost.believe("no-entry", 1);
  lost.outcome.signs.push_back({withdrawn_at, {.id = 1}});
  CHECK(lost.cause() == cause);
}

TEST_CASE("a needless halt is put down to the sign that caused it") {
  const auto [metres_off, cause] =
      GENERATE(table<double, Cause>({{-1, Cause::kWrongStreet}, {-10, Cause::kInvented}}));
  LostEpisode lost;
  lost.outcome = {{nodes(lost.graph, "a")}, Ending::kHalted, {{.blocked = node(lost.graph, 'b')}}};
  lost.outcome.beliefs = {{0, ExitSet().set(0)}};
  lost.outcome.risks = {{0, 0, {0.9, 1}}};
  lost.believe("no-entry", metres_off);
  CHECK(lost.cause() == cause);
}

TEST_CASE("with true beliefs, a loss is the planner's or the policy's") {
  LostEpisode lost;
  lost.outcome.trace.path = nodes(lost.graph, "ab");
  CHECK(lost.cause() == Cause::kPolicy);
  lost.outcome.beliefs = {{1, lost.sign.closes}};
  lost.outcome.interventions = {{1, 1, node(lost.graph, 'c')}};
  CHECK(lost.cause() == Cause::kPlanner);
}

}  // namespace
}  // namespace rulenav::testing
