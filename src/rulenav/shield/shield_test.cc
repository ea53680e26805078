#include "rulenav/shield/shield.h"

#include "rulenav/shield/explore.h"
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

}  // namespace
}  // namespace rulenav::testing
