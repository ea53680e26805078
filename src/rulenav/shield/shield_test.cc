#include "rulenav/shield/shield.h"

#include "rulenav/shield/explore.h"
#include "rulenav/shield/make_shield.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// A faulty planner, which goes where it was told not to.
class Reckless final : public Planner {
 public:
  void observe(const Situation&) override {}
  void begin(ExitIndex blocked) override { blocked_ = blocked; }
  DetourStep next() override { return Go{blocked_}; }

 private:
  ExitIndex blocked_ = 0;
};

Observation crossroads(Sighting sighting) {
  return {{180, -90, 0, 90}, 0, Motion{0, {0, 10}}, std::move(sighting)};
}

TEST_CASE("the gate refuses what the signs forbid, even to its planner") {
  Shield shield(std::make_unique<Reckless>());
  shield.observe(
      crossroads({{{"no-left", {Manoeuvre::kStraight, Manoeuvre::kRight, Manoeuvre::kUTurn}}}}));
  CHECK(shield.vet(1).value().sign == "no-left");
  for (const ExitIndex exit : {0, 2, 3}) CHECK_FALSE(shield.vet(exit));
  shield.begin_detour(1);
  CHECK(std::holds_alternative<Halt>(shield.next()));
}

TEST_CASE("a sight that fails never means safe") {
  Shield shield(std::make_unique<ExplorePlanner>(std::make_shared<DefaultLoopCheck>(0.99)));
  shield.observe(crossroads({.failure = "the lens is covered"}));
  for (const ExitIndex exit : {0, 1, 2, 3}) CHECK(shield.vet(exit));
  shield.begin_detour(2);
  CHECK(std::get<Halt>(shield.next()).reason.contains("the lens is covered"));
}

TEST_CASE("an exit that was not seen is not allowed, and the caller is told where to look") {
  Shield shield(std::make_unique<StopPlanner>());
  shield.observe(crossroads({.unseen = ExitSet().set(1)}));
  const Objection objection = shield.vet(1).value();
  CHECK(objection.look.value().turn == -90);
  CHECK(objection.reason.contains("look 90 degrees to the left"));
  CHECK_FALSE(shield.vet(2));
  shield.look_again({});
  CHECK_FALSE(shield.vet(1));
}

TEST_CASE("a referee is asked about the proposed exit, and about the rest only for a detour") {
  const Ruling::Kind others = GENERATE(Ruling::Kind::kBanned, Ruling::Kind::kFailed);
  ExitSet asked;
  Shield shield(std::make_unique<ExplorePlanner>(std::make_shared<DefaultLoopCheck>(0.99)));
  shield.observe(crossroads({.referee = [&](ExitIndex exit) -> Ruling {
    asked.set(exit);
    if (exit == 1) return {Ruling::Kind::kBanned, "no-left"};
    return {exit == 3 ? Ruling::Kind::kSafe : others};
  }}));
  CHECK(shield.vet(1).value().sign == "no-left");
  CHECK(asked.count() == 1);
  shield.begin_detour(1);
  const DetourStep step = shield.next();
  if (others == Ruling::Kind::kFailed) {
    CHECK(std::holds_alternative<Halt>(step));
  } else {
    CHECK(std::get<Go>(step).exit == 3);
  }
}

TEST_CASE("the loop check prefers image features to odometry") {
  const DefaultLoopCheck check(0.99);
  const auto place = [](Vec2 position, double variance, std::vector<float> appearance) {
    return Place({position, {}, variance}, {crossroads({.appearance = std::move(appearance)})});
  };
  CHECK(check.same_place(place({0, 0}, 0, {1, 0}), place({50, 0}, 0, {2, 0.1F})));
  CHECK_FALSE(check.same_place(place({0, 0}, 0, {1, 0}), place({0, 0}, 0, {1, 0.2F})));
  CHECK(check.same_place(place({0, 0}, 0, {}), place({0, 0}, 0, {})));
  CHECK_FALSE(check.same_place(place({0, 0}, 0, {}), place({3, 0}, 0, {})));
  CHECK(check.same_place(place({0, 0}, 0, {}), place({3, 0}, 1, {})));
}

std::vector<double> turns_at(const Graph& graph, char letter, Heading facing) {
  std::vector<double> exits;
  for (const Link& exit : graph.exits(node(graph, letter)))
    exits.push_back(turn_between(facing, exit.heading));
  return exits;
}

TEST_CASE("a planner takes the blocked exit after all, once the belief in its sign is withdrawn") {
  const Graph graph = sketch(R"(
c-d-e
|   |
b   f
|   |
a-h-g)");
  const auto kind = GENERATE(ShieldKind::kExplore, ShieldKind::kMapped);
  const bool withdrawn = GENERATE(false, true);
  const auto shield = make_shield({.kind = kind}, &graph, node(graph, 'a'));
  const auto exit_of = [&](std::string_view letters) {
    return graph.exit_index(link(graph, letters));
  };
  const ExitSet closed = ExitSet().set(exit_of("ab"));
  shield->observe({turns_at(graph, 'a', {}),
                   {},
                   {},
                   {.signs = {{.category = "no-entry", .closes = closed, .chance = 0.6}},
                    .beliefs = {{0, closed, {}, std::vector<ExitRisk>(2)}}}});
  CHECK(shield->risk(exit_of("ab")) == 0.6);
  shield->begin_detour(exit_of("ab"));
  REQUIRE(std::get<Go>(shield->next()).exit == exit_of("ah"));
  shield->observe({turns_at(graph, 'h', Heading(90)),
                   exit_of("ha"),
                   Motion{exit_of("ah"), {10, 0}, 90},
                   {.beliefs = {{0, withdrawn ? ExitSet() : closed}, {1}}}});
  CHECK(std::get<Go>(shield->next()).exit == exit_of(withdrawn ? "ha" : "hg"));
}

TEST_CASE("a detour waits for a look, and goes on by what it shows") {
  const Graph graph = sketch(R"(
c-b-d
| | |
e-a-f)");
  const auto kind = GENERATE(ShieldKind::kGreedy, ShieldKind::kExplore, ShieldKind::kMapped);
  const bool closed_too = GENERATE(false, true);
  const bool by_a_referee = GENERATE(false, true);
  const ExitIndex blocked = graph.exit_index(link(graph, "ab"));
  const auto sighting = [&](ExitSet closed, ExitSet unseen) {
    if (!by_a_referee) return Sighting{.signs = {{.closes = closed}}, .unseen = unseen};
    const auto referee = [=](ExitIndex exit) {
      return Ruling{closed[exit] ? Ruling::Kind::kClosed : Ruling::Kind::kSafe};
    };
    return Sighting{.referee = referee, .unseen = unseen};
  };
  ExitSet closed = ExitSet().set(blocked);
  const auto shield = make_shield({.kind = kind}, &graph, node(graph, 'a'));
  shield->observe({turns_at(graph, 'a', {}), {}, {}, sighting(closed, ~closed)});
  CHECK_FALSE(shield->vet(blocked).value().look);
  shield->begin_detour(blocked);
  const ExitIndex first = std::get<Halt>(shield->next()).look.value().exit.value();
  CHECK(std::get<Halt>(shield->next()).look.value().exit == first);

  closed[first] = closed_too;
  shield->look_again(sighting(closed, {}));
  const ExitIndex taken = std::get<Go>(shield->next()).exit;
  CHECK((taken != first) == closed_too);
  CHECK_FALSE(closed[taken]);
}

TEST_CASE("explore goes round in the end, if a sign is believed only from where it binds") {
  const Graph graph = sketch(R"(
b
|
a-h-g)");
  const auto shield = make_shield({.kind = ShieldKind::kExplore}, &graph, node(graph, 'a'));
  const auto exit_of = [&](std::string_view letters) {
    return graph.exit_index(link(graph, letters));
  };
  const ExitSet closed = ExitSet().set(exit_of("ab"));
  const Sighting from_a{.signs = {{.category = "no-entry", .closes = closed, .chance = 0.6}},
                        .beliefs = {{0, closed, {}, std::vector<ExitRisk>(2)}}};
  shield->observe({turns_at(graph, 'a', Heading(270)), {}, {}, from_a});
  shield->begin_detour(exit_of("ab"));
  int returns = 0;
  for (; returns < 20; ++returns) {
    REQUIRE(std::get<Go>(shield->next()).exit == exit_of("ah"));
    shield->observe({turns_at(graph, 'h', Heading(90)),
                     exit_of("ha"),
                     Motion{exit_of("ah"), {0, -10}, 180},
                     {.beliefs = {{0}, {1}}}});
    if (std::get<Go>(shield->next()).exit == exit_of("hg")) break;
    shield->observe({turns_at(graph, 'a', Heading(270)), exit_of("ah"),
                     Motion{exit_of("ha"), {0, -10}, 180}, from_a});
  }
  CHECK(returns > 0);
  CHECK(returns <= 5);
}

}  // namespace
}  // namespace rulenav::testing
