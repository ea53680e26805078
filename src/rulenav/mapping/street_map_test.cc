#include "rulenav/mapping/street_map.h"

#include "rulenav/association/detail/readings.h"
#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

// The exits of every place. One in mid-block has only the first two.
constexpr ExitIndex kWayAhead = 0;
constexpr ExitIndex kWayBack = 1;
constexpr ExitIndex kWayLeft = 2;
constexpr ExitIndex kWayRight = 3;

const Catalogue& signs_catalogue() {
  static const Catalogue kCatalogue = Catalogue::built_in();
  return kCatalogue;
}

/// An arrow has a second face, which points the same way.
struct Plate {
  std::string category;
  Vec2 position;
  double facing = 180;
  double size = 0.6;
};

std::string mirror_image_of(std::string name) {
  if (name.contains("left")) return name.replace(name.find("left"), 4, "right");
  return name.contains("right") ? name.replace(name.find("right"), 5, "left") : name;
}

/// Drives among plates, with a camera on each side that finds all those that are large enough.
struct MappedDrive {
  explicit MappedDrive(std::vector<Plate> all, const TrackerOptions& options = {})
      : plates(std::move(all)), map(Traveller::kCar, options) {}

  void look(double turn) {
    constexpr double kFocalLength = 600;
    Frame frame{.turn = turn, .fov = 100, .focal_length = kFocalLength};
    for (const Plate& plate : plates) {
      const Vec2 offset = plate.position - pose.position;
      const double range = offset.length();
      const double bearing = turn_between(pose.facing, heading_of(offset));
      const double frontal = -dot(offset, unit_vector(Heading(plate.facing))) / range;
      const bool arrow = is_one_way_arrow(plate.category);
      const double height = (arrow ? plate.size / 2 : plate.size) / range;
      if (angle_between(Heading(bearing), Heading(turn)) > 50 || kFocalLength * height < 11 ||
          (arrow ? std::abs(frontal) : frontal) < 0.35) {
        continue;
      }
      const std::string name = frontal > 0 ? plate.category : mirror_image_of(plate.category);
      frame.detections.push_back({.bearing = bearing,
                                  .height = height,
                                  .aspect = (arrow ? 2.7 : 1) * std::abs(frontal),
                                  .pixels = kFocalLength * height,
                                  .odds = {{signs_catalogue().find(name), confidence}}});
    }
    map.add_frame(frame);
  }

  void look_all_round() {
    for (const double turn : {0, 90, 180, -90}) look(turn);
  }

  void arrive(bool junction, const std::optional<Motion>& motion) {
    std::vector<double> exits{0, 180};
    if (junction) exits.insert(exits.end(), {-90, 90});
    map.add_place({exits, kWayBack, motion});
    look_all_round();
  }

  /// To the next place, looking round at so many spots on the way, that place included.
  void go(bool junction = false, ExitIndex exit = kWayAhead, double metres = 10, int looks = 1) {
    const double turn = std::array{0, 180, -90, 90}[exit];
    map.move({exit, {}, turn});
    pose.advance({exit, {}, turn});
    const Motion part{exit, {0, metres / looks}};
    for (int i = 1; i < looks; ++i) {
      pose.advance(part);
      map.move(part);
      look_all_round();
    }
    pose.advance(part);
    arrive(junction, part);
  }

  /// From the origin to a crossroads 40 m north.
  void reach_the_crossroads(int looks = 1) {
    arrive(false, {});
    for (int place = 1; place <= 4; ++place) {
      REQUIRE_FALSE(refuses(kWayAhead));
      go(place == 4, kWayAhead, 10, looks);
    }
  }

  bool refuses(ExitIndex exit) { return map.risk(exit) >= kDefaultRisk; }
  std::vector<ExitIndex> refused() {
    std::vector<ExitIndex> exits;
    for (ExitIndex exit = 0; exit < map.arrival().exits.size(); ++exit) {
      if (refuses(exit)) exits.push_back(exit);
    }
    return exits;
  }

  std::vector<Plate> plates;
  StreetMap map;
  Pose pose;
  double confidence = 0.95;
};

/// A sign round the crossroads, each at a stand that some road manual allows.
std::vector<Plate> signs_of_a_crossroads(Random& random) {
  const double kerb = (random.chance(0.7) ? 1 : -1) * random.uniform(4.2, 5.5);
  const double size = random.uniform(0.45, 0.8);
  const double depth = random.uniform(7, 10);
  const std::vector<Plate> all{{"no-left", {kerb, 40 - random.uniform(5, 20)}, 180, size},
                               {"no-right", {kerb, 40 + depth}, 180, size},
                               {"no-entry", {depth, 40 - kerb}, 270, size},
                               {"no-entry", {kerb, 40 + depth}, 180, size},
                               {"one-way-left", {depth, 40 + std::abs(kerb)}, 180, 0.7}};
  return {random.pick(all)};
}

TEST_CASE("a turn sign governs its junction, from before it or beyond, on either kerb") {
  const Vec2 stand = GENERATE(Vec2{4.5, 18}, Vec2{5, 33}, Vec2{-5, 30}, Vec2{4.5, 46},
                              Vec2{-4.5, 48}, Vec2{1, 49});
  CAPTURE(stand.x, stand.y);
  MappedDrive drive({{"no-left", stand}});
  drive.reach_the_crossroads();
  CHECK(drive.refused() == std::vector{kWayLeft});
  const Sighting sighting = drive.map.sighting();
  REQUIRE(sighting.signs.size() == 1);
  CHECK((sighting.signs[0].offset.value() - (stand - drive.pose.position)).length() < 1);
  for (int place = 0; place < 6; ++place) drive.go(place == 5);
  CHECK(drive.refused().empty());
}

TEST_CASE("a ban outlasts a step aside within its intersection, but not a drive out and back") {
  const double aside = GENERATE(2, 30);
  MappedDrive drive({{"no-left", {4.5, 25}}});
  drive.reach_the_crossroads();
  REQUIRE(drive.refused() == std::vector{kWayLeft});
  drive.go(false, kWayRight, aside);
  drive.go(true, kWayBack, aside);
  // It now faces what was the left turn.
  CHECK(drive.refuses(kWayAhead) == (aside == 2));
}

TEST_CASE("the code reads a closure on the map's own streets") {
  const auto by_the_code = [](const Surroundings& around, const Stay& stay, ExitIndex exit) {
    const double chance = association::chance_by_the_code(around, stay, exit);
    return MoveRisk{chance, chance, 0};
  };
  MappedDrive drive({{"no-entry", {8, 35.5}, 270}}, {.association = by_the_code});
  drive.reach_the_crossroads();
  CHECK(drive.refused() == std::vector{kWayRight});
  CHECK(drive.map.risk(kWayAhead) < 0.1);
}

TEST_CASE("a sign on a cross street closes that street alone, or is not for the traveller") {
  MappedDrive closure({{"no-entry", {8, 35.5}, 270}});
  closure.reach_the_crossroads();
  CHECK(closure.refused() == std::vector{kWayRight});

  MappedDrive turn_bans({{"no-left", {-8, 44.5}, 90}, {"no-right", {8, 35.5}, 270}});
  turn_bans.reach_the_crossroads();
  CHECK(turn_bans.refused().empty());
}

TEST_CASE("a sign's size is found from its bearings, and so is its distance") {
  const double size = GENERATE(0.42, 0.6, 0.9);
  MappedDrive drive({{"no-entry", {4.5, 47}, 180, size}});
  drive.reach_the_crossroads(3);
  const std::vector<BelievedSign> signs = drive.map.signs();
  REQUIRE(signs.size() == 1);
  CHECK((signs[0].offset - Vec2{4.5, 7}).length() < 0.5);
  CHECK(angle_between(Heading(signs[0].facing), Heading(180)) <= 10);
}

TEST_CASE("a one-way street is remembered along its length") {
  MappedDrive drive({{"one-way-right", {7, 45}}, {"one-way-right", {-7, 35}}});
  drive.reach_the_crossroads();
  CHECK(drive.refused() == std::vector{kWayLeft});
  drive.go(false, kWayRight);
  for (int place = 0; place < 25; ++place) {
    CHECK(drive.refused() == std::vector{kWayBack});
    drive.go();
  }
}

TEST_CASE("with places a metre apart, a closure holds until its sign is reached") {
  MappedDrive drive({{"no-entry", {4.5, 30}}});
  drive.arrive(false, {});
  for (int metres = 1; metres < 40; ++metres) {
    drive.go(false, kWayAhead, 1);
    CAPTURE(metres);
    if (metres < 20 || metres > 30) CHECK_FALSE(drive.refuses(kWayAhead));
    if (metres > 23 && metres < 30) CHECK(drive.refuses(kWayAhead));
  }
}

TEST_CASE("with places far apart, a closure anywhere before the next one closes the exit") {
  MappedDrive drive({{"no-entry", {4.5, 145}}});
  drive.arrive(true, {});
  drive.go(true, kWayAhead, 60, 12);
  CHECK(drive.refused().empty());
  drive.go(true, kWayAhead, 60, 12);
  CHECK(drive.refused() == std::vector{kWayAhead});
}

TEST_CASE("having driven against an arrow does not make that legal") {
  MappedDrive drive({{"one-way-right", {7, 45}}, {"one-way-right", {-7, 35}}});
  drive.reach_the_crossroads();
  drive.go(false, kWayLeft);
  CHECK(drive.refused() == std::vector{kWayAhead});
}

TEST_CASE("signs that are seen again correct the robot's pose") {
  MappedDrive drive({{"no-left", {5, 14}}, {"no-right", {-5, 16}}, {"no-u-turn", {4, 20}}});
  drive.arrive(false, {});
  for (int place = 0; place < 3; ++place) drive.go(false, kWayAhead, 2);
  drive.pose.advance({kWayAhead, {0, 2}});
  drive.arrive(false, Motion{kWayAhead, {0.5, 2}, 0, 0.5});
  drive.map.sighting();
  CHECK(std::abs(drive.map.places().pose().position.x) < 0.25);
}

TEST_CASE("a map that is given the streets knows the places ahead, and refuses other exits") {
  const Graph graph = sketch(R"(
c-d-e
  |
  b
  |
  a)");
  StreetMap map(Traveller::kCar, {});
  map.start_on(graph, node(graph, 'a'));
  CHECK(error_of([&] { map.add_place({{0, 180}}); }).contains("not the exits on the map"));
  map.add_place({{90}});
  REQUIRE(map.places().size() == 5);
  const Place& next =
      map.places().place(map.places().beyond(map.places().here().place, 0).value().place);
  CHECK((next.position - Vec2{10, 0}).length() < 0.1);
}

TEST_CASE("a robot that can zoom is asked to look all round at first, and then along each exit") {
  MappedDrive drive({}, {.closer_focal_length = 1500});
  drive.arrive(false, {});
  const auto looks_for = [&](ExitIndex exit) {
    return std::ranges::count(drive.map.sighting().closer_looks, std::optional(exit), &Look::exit);
  };
  CHECK(looks_for(kWayAhead) >= 6);
  drive.go();
  CHECK(looks_for(kWayAhead) == 1);
  drive.map.add_frame({.fov = 60, .focal_length = 1500});
  CHECK(looks_for(kWayAhead) == 0);
  CHECK(looks_for(kWayBack) == 1);
}

TEST_CASE("a reader's confidence is weighed as it is given") {
  const bool calibrated = GENERATE(true, false);
  MappedDrive drive({{"no-entry", {4.5, 47}}}, {.calibrated = calibrated});
  drive.confidence = GENERATE(0.01, 0.05);
  drive.reach_the_crossroads(4);
  CHECK(drive.refuses(kWayAhead) == !calibrated);
  if (calibrated) CHECK(drive.map.risk(kWayAhead) <= drive.confidence);
}

TEST_CASE("of exits that all seem closed, at most one is let through, and as doubtful") {
  const double confidence = GENERATE(0.8, 0.95, 0.999);
  MappedDrive drive({{"no-entry", {4.5, 6}}, {"no-entry", {-4.5, -6}, 0}});
  drive.confidence = confidence;
  drive.arrive(false, {});
  CHECK_FALSE(drive.refused().empty());
  const Sighting sighting = drive.map.sighting();
  for (const ExitIndex exit : {kWayAhead, kWayBack})
    CHECK((drive.refuses(exit) || sighting.risks[exit].doubtful));
}

TEST_CASE("more frames from one spot add no certainty") {
  MappedDrive drive({{"no-entry", {4.5, 12}}});
  drive.arrive(true, {});
  const BelievedSign once = drive.map.signs().at(0);
  for (int i = 0; i < 20; ++i) drive.look_all_round();
  const BelievedSign often = drive.map.signs().at(0);
  CHECK(std::abs(often.chance - once.chance) < 1e-9);
  CHECK(std::abs(often.spread.length() - once.spread.length()) < 1e-9);
}

TEST_CASE("ten times the frames give the same verdicts") {
  Random random(GENERATE(range(0, 25)), "frames");
  MappedDrive few(signs_of_a_crossroads(random));
  MappedDrive many(few.plates);
  few.reach_the_crossroads(1);
  many.reach_the_crossroads(10);
  CAPTURE(few.plates[0].category, few.plates[0].position.x, few.plates[0].position.y);
  CHECK(few.refused().size() == 1);
  CHECK(few.refused() == many.refused());
}

TEST_CASE("mirroring the world mirrors the risks") {
  Random random(GENERATE(range(0, 25)), "mirror");
  MappedDrive drive(signs_of_a_crossroads(random));
  MappedDrive mirrored(drive.plates, {.left_hand_traffic = true});
  for (Plate& plate : mirrored.plates)
    plate = {mirror_image_of(plate.category),
             {-plate.position.x, plate.position.y},
             -plate.facing,
             plate.size};
  drive.reach_the_crossroads(2);
  mirrored.reach_the_crossroads(2);
  CHECK_FALSE(drive.refused().empty());
  for (const auto& [exit, image] : {std::pair(kWayAhead, kWayAhead),
                                    {kWayBack, kWayBack},
                                    {kWayLeft, kWayRight},
                                    {kWayRight, kWayLeft}})
    CHECK(std::abs(drive.map.risk(exit) - mirrored.map.risk(image)) < 1e-4);
}

TEST_CASE("a false sign that is not found again is withdrawn") {
  Random random(GENERATE(range(0, 20)), "false sign");
  MappedDrive drive({{"no-entry", {random.uniform(4, 5.5), random.uniform(24, 28)}}});
  drive.arrive(false, {});
  REQUIRE(drive.map.signs().size() == 1);
  MappedDrive real = drive;
  drive.plates.clear();
  for (MappedDrive* each : {&drive, &real}) {
    each->go(false, kWayAhead, 10, 4);
    each->go(true, kWayAhead, 10, 4);
  }
  CHECK(real.refuses(kWayAhead));
  CHECK(drive.refused().empty());
  CHECK(drive.map.signs().empty());
}

TEST_CASE("a belief is revised on a second visit") {
  MappedDrive drive({{"no-entry", {4.5, 8}}});
  drive.arrive(true, {});
  REQUIRE(drive.refuses(kWayAhead));
  const Stance first = drive.map.places().here();
  REQUIRE(drive.map.places().forbidden(first)[kWayAhead]);
  drive.plates.clear();
  drive.go(false, kWayAhead, 6, 4);
  drive.go(true, kWayBack, 6, 4);
  drive.map.sighting();
  REQUIRE(drive.map.places().here().place == first.place);
  CHECK(drive.map.places().place(first.place).closed.none());
}

TEST_CASE("a closed loop brings the signs of both visits together") {
  Random random(GENERATE(range(0, 10)), "loop");
  MappedDrive drive({{"no-entry", {4.5, 8}}});
  drive.arrive(true, {});
  // Round a block and back to the start, by odometry that drifts.
  for (int move = 0; move < 24; ++move) {
    const ExitIndex exit = move % 6 == 0 ? kWayRight : kWayAhead;
    const double turn = move % 6 == 0 ? 90 : 0;
    Motion motion{exit, 10 * unit_vector(Heading(turn)), turn, 0.25};
    drive.pose.advance(motion);
    motion.shift = motion.shift + motion.error * Vec2{random.normal(), random.normal()};
    motion.turn += 0.15;
    drive.arrive(move % 6 == 5, motion);
  }
  REQUIRE(drive.map.places().here().place == 0);
  CHECK(drive.refused() == std::vector{kWayAhead});
  const std::vector<BelievedSign> signs = drive.map.signs();
  REQUIRE(signs.size() == 1);
  CHECK((signs[0].offset - Vec2{4.5, 8}).length() < 1);
}

TEST_CASE("a map refuses malformed input, and stays as it was") {
  MappedDrive drive({{"no-entry", {4.5, 6}}});
  drive.arrive(true, {});
  CHECK(error_of([&] { drive.map.move({0, {0, NAN}}); }).contains("not finite"));
  CHECK(error_of([&] {
          drive.map.add_place({{0, 180}, 2, Motion{0, {0, 10}}});
        }).contains("malformed"));
  CHECK(error_of([&] { drive.map.add_frame({.detections = {{}}}); }).contains("malformed"));
  CHECK(error_of([&] { drive.map.risk(4); }).contains("no exit 4"));
  CHECK(drive.refused() == std::vector{kWayAhead});
}

}  // namespace
}  // namespace rulenav::testing
