#include "rulenav/sensors/detail/reader_rates.h"

#include "rulenav/mapping/sign_watch.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("simulated misses recur on a sign as often as those that were counted") {
  const Catalogue catalogue = Catalogue::built_in();
  const cv::Rect2d box(600, 200, 20, 20);
  const Corners corners{box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}};
  const auto count = [&](const auto& read) {
    ReaderRates rates;
    for (std::uint64_t view = 0; view < 4000; ++view) {
      const std::array things{
          ThingInView{box, 0, catalogue.find("no-entry"), "restriction", corners, view / 5}};
      rates.add(things, read(things), kSignCamera, Sky::kDay);
    }
    return rates.to_json();
  };
  Random random(0, "misses");
  const bool by_the_sign = GENERATE(true, false);
  const Json counted = count([&](const auto& things) {
    Corners seen = corners;
    seen[0].y -= random.uniform();
    if (by_the_sign ? things[0].id % 3 == 0 : random.chance(0.33))
      return std::vector<SignReading>();
    return std::vector<SignReading>{{.box = box, .category = things[0].category, .corners = seen}};
  });
  Json tapered = counted;
  tapered["tapers"] = {1, 0, 1};
  const ReaderRates fitted(tapered);
  const Json simulated = count([&](const auto& things) {
    return fitted.draw(things, kSignCamera, Sky::kDay, catalogue, random);
  });
  for (const Json& rates : {counted, simulated})
    CHECK(std::abs(rates["recurrence"].get<double>() - (by_the_sign ? 1 : 0)) < 0.25);
}

}  // namespace
}  // namespace rulenav::testing
