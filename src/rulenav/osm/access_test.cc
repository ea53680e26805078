#include "rulenav/osm/access.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::osm {

TEST_CASE("a way's tags close it as the wiki says") {
  using enum Traveller;
  struct Case {
    std::string tags;
    Traveller traveller;
    std::string_view forward;
    std::string_view backward;
    std::size_t unused = 0;
  };
  const Case each = GENERATE(values<Case>({
      {"oneway=yes", kCar, "", "no-entry"},
      {"oneway=Yes", kBicycle, "", "no-entry"},
      {"oneway=-1", kLorry, "no-entry", ""},
      {"oneway=yes", kPedestrian, "", ""},
      {"oneway:foot=yes", kPedestrian, "", "no-pedestrians"},
      {"junction=roundabout", kCar, "", "no-entry"},
      {"junction=roundabout,oneway=no", kCar, "", ""},
      {"oneway=yes,cycleway:left=opposite_lane", kBicycle, "", ""},
      {"oneway:motor_vehicle=yes", kCar, "", "no-entry"},
      {"oneway=reversible", kCar, "", "", 1},
      {"access=no,bicycle=yes", kBicycle, "", ""},
      {"access=no,bicycle=yes", kCar, "no-vehicles", "no-vehicles"},
      {"vehicle=no", kPedestrian, "", ""},
      {"motor_vehicle=no,motorcar=yes", kLorry, "no-motor-vehicles", "no-motor-vehicles"},
      {"motor_vehicle:backward=no", kCar, "", "no-motor-vehicles"},
      {"access=agricultural;permissive", kCar, "", ""},
      {"access=destination", kCar, "", "", 1},
      {"highway=pedestrian,access=yes", kCar, "pedestrians-only", "pedestrians-only"},
      {"highway=pedestrian,bicycle=yes", kBicycle, "", ""},
      {"highway=motorway", kCar, "", "no-entry"},
      {"highway=motorway_link", kPedestrian, "motorway", "motorway"},
  }));
  CAPTURE(each.tags);
  Extract extract("map");
  extract.add("w1 Thighway=residential," + each.tags + " Nn1,n2");
  const WayRules rules = rules_of(extract.highways().at(1).tags, each.traveller);
  CHECK(rules.forward.sign == each.forward);
  CHECK(rules.backward.sign == each.backward);
  CHECK(rules.unused.size() == each.unused);
}

}  // namespace rulenav::osm
