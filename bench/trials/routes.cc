// routes MAP TRAVELLER TRIPS answers each line of TRIPS, "LAT LNG LAT LNG", from a
// map that stays loaded.

#include <fstream>

#include "rulenav/routing/route_finder.h"
#include "trials.h"

namespace rulenav::trials {

Json routes(Words words) {
  using Clock = std::chrono::steady_clock;
  const RouteFinder router(osm::read_road_map(words[0], find_named<Traveller>(words[1])));
  std::ifstream trips(words[2]);
  Json answers = Json::array();
  for (LatLng from, to; trips >> from.lat >> from.lng >> to.lat >> to.lng;) {
    Json answer;
    const auto before = Clock::now();
    try {
      answer["route"] = router.geojson(from, to);
    } catch (const Error& error) {
      answer["refusal"] = error.what();
    }
    answer["ms"] = std::chrono::duration<double, std::milli>(Clock::now() - before).count();
    answers.push_back(std::move(answer));
  }
  return answers;
}

}  // namespace rulenav::trials
