#include "rulenav/rules/odds.h"

#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("pooled odds are a distribution, whatever the order of the views") {
  Random random(GENERATE(range(0, 20)), "odds");
  const Catalogue catalogue = Catalogue::built_in();
  std::vector<Odds> all(4);
  std::vector<std::pair<const Odds*, double>> views;
  for (Odds& odds : all) {
    const std::size_t first = random.below(3);
    const double chance = random.uniform(0.5, 1);
    odds = {{&catalogue.categories()[first], chance},
            {&catalogue.categories()[first + 1], (1 - chance) / 2}};
    views.emplace_back(&odds, random.uniform(0.1, 1));
  }
  const Odds forwards = pooled(views);
  std::ranges::reverse(views);
  const Odds backwards = pooled(views);
  CHECK(forwards.front().category == backwards.front().category);
  CHECK(std::abs(forwards.front().chance - backwards.front().chance) < 1e-12);
  double total = 0;
  for (const Guess& guess : forwards) total += guess.chance;
  CHECK((total > 0.5 && total <= 1));
}

TEST_CASE("a move's risk sums the guesses that forbid it to this traveller") {
  const Catalogue catalogue = Catalogue::built_in();
  const Odds odds{
      {catalogue.find("no-left"), 0.5}, {catalogue.find("straight-only"), 0.25}, {nullptr, 0.125}};
  CHECK(risk_of(odds, Traveller::kCar, Manoeuvre::kLeft) == 0.75);
  CHECK(risk_of(odds, Traveller::kCar, Manoeuvre::kRight) == 0.25);
  CHECK(risk_of(odds, Traveller::kCar, Manoeuvre::kStraight) == 0);
  CHECK(risk_of(odds, Traveller::kPedestrian, Manoeuvre::kLeft) == 0);
}

}  // namespace
}  // namespace rulenav::testing
