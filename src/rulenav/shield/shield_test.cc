#include "rulenav/shield/shield.h"

#include "rulenav/mapping/street_memory.h"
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
  Shield shield(explore_planner());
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
  Shield shield(explore_planner());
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
  const auto place = [](Vec2 position, double variance, std::vector<float> appearance) {
    return place_at({position, {}, variance}, crossroads({}).exits, std::move(appearance));
  };
  CHECK(is_same_spot(place({0, 0}, 0, {1, 0}), place({50, 0}, 0, {2, 0.1F}), 0.99));
  CHECK_FALSE(is_same_spot(place({0, 0}, 0, {1, 0}), place({0, 0}, 0, {1, 0.2F}), 0.99));
  CHECK(is_same_spot(place({0, 0}, 0, {}), place({0, 0}, 0, {}), 0.99));
  CHECK_FALSE(is_same_spot(place({0, 0}, 0, {}), place({3, 0}, 0, {}), 0.99));
  CHECK(is_same_spot(place({0, 0}, 0, {}), place({3, 0}, 1, {}), 0.99));
}

std::vector<double> turns_at(const Graph& graph, char letter, Heading facing) {
  std::vector<double> exits;
  for (const Link& exit : graph.exits(node(graph, letter)))
    exits.push_back(turn_between(facing, exit.heading));
  return exits;
}

/// Stands for a sight with a map.
struct BelievingSight {
  /// With `closed`, it believes a sign to close that exit.
  Observation at(const Arrival& arrival, std::optional<ExitIndex> closed = {}) const {
    streets->arrive(arrival);
    Sighting sighting{.risks = std::vector<ExitRisk>(arrival.exits.size()), .streets = streets};
    if (closed) {
      sighting.signs = {{.category = "no-entry", .closes = ExitSet().set(*closed), .chance = 0.6}};
      sighting.risks[*closed] = {.chance = 0.6, .refused = true, .is_closure = true};
    }
    return {arrival.exits, arrival.way_back, arrival.motion, sighting};
  }

  std::shared_ptr<StreetMemory> streets = std::make_shared<StreetMemory>();
};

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
  const BelievingSight sight;
  shield->observe(sight.at({turns_at(graph, 'a', {})}, exit_of("ab")));
  CHECK(shield->risk(exit_of("ab")) == 0.6);
  shield->begin_detour(exit_of("ab"));
  REQUIRE(std::get<Go>(shield->next()).exit == exit_of("ah"));
  if (withdrawn) sight.streets->believe(exit_of("ab"), 0, 0, false);
  shield->observe(sight.at(
      {turns_at(graph, 'h', Heading(90)), exit_of("ha"), Motion{exit_of("ah"), {10, 0}, 90}}));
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
  const BelievingSight sight;
  shield->observe(sight.at({turns_at(graph, 'a', Heading(270))}, exit_of("ab")));
  shield->begin_detour(exit_of("ab"));
  int returns = 0;
  for (; returns < 20; ++returns) {
    REQUIRE(std::get<Go>(shield->next()).exit == exit_of("ah"));
    sight.streets->believe(exit_of("ab"), 0, 0, false);
    shield->observe(sight.at(
        {turns_at(graph, 'h', Heading(90)), exit_of("ha"), Motion{exit_of("ah"), {0, -10}, 180}}));
    if (std::get<Go>(shield->next()).exit == exit_of("hg")) break;
    shield->observe(sight.at(
        {turns_at(graph, 'a', Heading(270)), exit_of("ah"), Motion{exit_of("ha"), {0, -10}, 180}},
        exit_of("ab")));
  }
  CHECK(returns > 0);
  CHECK(returns <= 5);
}

TEST_CASE("before it halts, explore looks again at the belief that traps it, and only once") {
  const Graph graph = sketch(R"(
b
|
a-h)");
  const auto shield = make_shield();
  const ExitIndex blocked = graph.exit_index(link(graph, "ab"));
  const ExitIndex aside = 1 - blocked;
  const BelievingSight sight;
  const Arrival at_a{turns_at(graph, 'a', Heading(270)), aside, Motion{0, {0, -10}, 180}};
  shield->observe(sight.at({at_a.exits}, blocked));
  shield->begin_detour(blocked);
  int moves = 0;
  for (; moves < 20 && std::holds_alternative<Go>(shield->next()); ++moves) {
    shield->observe(moves % 2 == 0 ? sight.at({{180}, 0, Motion{aside, {0, -10}, 180}})
                                   : sight.at(at_a, blocked));
  }
  CHECK(moves == 2);
}

TEST_CASE("a closer look comes before a verdict, and before a detour goes round") {
  Shield shield(explore_planner());
  Sighting sighting{.signs = {{.category = "no-entry", .closes = ExitSet().set(1), .chance = 0.7}},
                    .risks = {{}, {.chance = 0.7, .refused = true}, {}, {}},
                    .closer_looks = {{-90, 1, true}, {0, 2, true}}};
  shield.observe(crossroads(sighting));
  CHECK(shield.vet(1).value().look.value().closer);
  CHECK(shield.vet(2).value().look.value().turn == 0);
  CHECK_FALSE(shield.vet(3));
  shield.begin_detour(1);
  CHECK(std::get<Halt>(shield.next()).look.value().turn == -90);
  sighting.closer_looks.clear();
  shield.look_again(sighting);
  CHECK(shield.vet(1).value().sign == "no-entry");
  CHECK(std::get<Go>(shield.next()).exit != 1);
}

}  // namespace
}  // namespace rulenav::testing
