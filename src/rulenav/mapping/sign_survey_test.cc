#include "rulenav/mapping/sign_survey.h"

#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("each sign along a drive is handed over once, with poses or without") {
  const bool has_poses = GENERATE(true, false);
  const Catalogue catalogue = Catalogue::built_in();
  Random random(GENERATE(1, 2), "signs");
  std::vector<Vec2> stands;
  for (int i = 1; i <= 6; ++i)
    stands.push_back({i % 2 == 0 ? 5.0 : -4.0, 30 * i + random.uniform(0, 10)});

  SignSurvey survey;
  std::vector<RecordedSign> signs;
  for (std::size_t metres = 0; metres < 240; ++metres) {
    const TimedPose pose{0, {0, static_cast<double>(metres)}};
    Frame frame{.fov = 80, .focal_length = 760};
    for (const Vec2 stand : stands) {
      const Vec2 offset = stand - pose.position;
      const double bearing = turn_between({}, heading_of(offset));
      if (std::abs(bearing) > 40 || offset.length() > 35 || random.chance(0.1)) continue;
      frame.detections.push_back({.bearing = bearing + 0.1 * random.normal(),
                                  .slope = 1 / offset.length(),
                                  .height = 0.5 / offset.length(),
                                  .aspect = offset.y / offset.length(),
                                  .pixels = 380 / offset.y,
                                  .odds = {{catalogue.find("no-entry"), 0.9}},
                                  .id = metres});
    }
    signs.append_range(
        survey.add(frame, 0.1 * metres, has_poses ? std::optional(pose) : std::nullopt));
  }
  CHECK(survey.in_sight().empty());
  REQUIRE(signs.size() == stands.size());
  for (const auto& [sign, stand] : std::views::zip(signs, stands)) {
    CHECK(sign.frames > 15);
    REQUIRE(sign.stand.has_value() == has_poses);
    if (!sign.stand) continue;
    CHECK((sign.stand->position - stand).length() < 0.3);
    CHECK(angle_between(sign.stand->facing, Heading(180)) <= 20);
  }
}

TEST_CASE("a sign for a side street is not taken for its mirror image, which faces the robot") {
  const Catalogue catalogue = Catalogue::built_in();
  Random random(GENERATE(range(0, 8)), "widths");
  const Vec2 stand{GENERATE(8.0, -8.0), 30};
  SignSurvey survey;
  for (std::size_t metres = 0; metres < 21; ++metres) {
    const TimedPose pose{0, {0, static_cast<double>(metres)}};
    const Vec2 offset = stand - pose.position;
    const double pixels = 450 / offset.y;
    // A reader sees no face as much narrower than half its height.
    const double aspect = std::max(std::abs(offset.x) / offset.length(), 0.45);
    Frame frame{.fov = 90, .focal_length = 760};
    frame.detections.push_back({.bearing = turn_between({}, heading_of(offset)),
                                .slope = 1 / offset.length(),
                                .height = 0.6 / offset.length(),
                                .aspect = aspect + 0.04 * random.normal(),
                                .pixels = pixels,
                                .odds = {{catalogue.find("no-entry"), 0.9}},
                                .id = metres});
    survey.add(frame, 0.1 * metres, pose);
  }
  const std::vector<RecordedSign> signs = survey.in_sight();
  REQUIRE(signs.size() == 1);
  CHECK(angle_between(signs[0].stand.value().facing, heading_of({-stand.x, 0})) <= 20);
}

TEST_CASE("one near misreading does not outweigh several clear readings") {
  const bool has_poses = GENERATE(true, false);
  const Catalogue catalogue = Catalogue::built_in();
  const Category* right = catalogue.find("no-left");
  const Category* wrong = catalogue.find("no-u-turn");
  SignSurvey survey;
  for (std::size_t id = 0; const double ahead : {20, 16, 12, 9, 5}) {
    const Vec2 offset{2, ahead};
    const bool nearest = ahead == 5;
    Frame frame{.fov = 90, .focal_length = 760};
    frame.detections.push_back(
        {.bearing = turn_between({}, heading_of(offset)),
         .slope = 1 / offset.length(),
         .height = 0.6 / offset.length(),
         .aspect = ahead / offset.length(),
         .pixels = 450 / ahead,
         .odds = {{nearest ? wrong : right, 0.8}, {nearest ? right : wrong, 0.2}},
         .id = id++});
    survey.add(frame, 0.1 * id,
               has_poses ? std::optional(TimedPose{0, {0, -ahead}}) : std::nullopt);
  }
  const std::vector<RecordedSign> signs = survey.in_sight();
  REQUIRE(signs.size() == 1);
  CHECK(signs[0].category == right);
}

TEST_CASE("what parallax shows to be too small, or too far overhead, is no sign") {
  const Catalogue catalogue = Catalogue::built_in();
  const auto [size, rise, is_sign] = GENERATE(table<double, double, bool>(
      {{0.6, 1, true}, {0.3, 0.5, true}, {0.6, -1.5, true}, {0.15, -0.8, false}, {1, 14, false}}));
  CAPTURE(size, rise);
  SignSurvey survey;
  const double start = 40 * size;
  for (std::size_t id = 0; id < 12; ++id) {
    const TimedPose pose{0, {0, start * static_cast<double>(id) / 16}};
    const Vec2 offset = Vec2{start / 5, start} - pose.position;
    Frame frame{.fov = 90, .highest_slope = 3, .focal_length = 760};
    frame.detections.push_back({.bearing = turn_between({}, heading_of(offset)),
                                .slope = rise / offset.length(),
                                .height = size / offset.length(),
                                .aspect = offset.y / offset.length(),
                                .pixels = 760 * size / offset.y,
                                .odds = {{catalogue.find("no-entry"), 0.99}},
                                .id = id});
    survey.add(frame, 0.1 * id, pose);
  }
  CHECK(survey.in_sight().size() == (is_sign ? 1 : 0));
}

TEST_CASE("without poses a track ends after a gap, and joins no signs that disagree") {
  const Catalogue catalogue = Catalogue::built_in();
  const auto signs_after = [&](double seconds, std::string_view second) {
    SignSurvey survey(0, 0, 1);
    const auto frame = [&](std::string_view name) {
      return Frame{.detections = {{.bearing = 10,
                                   .slope = 0.1,
                                   .height = 0.04,
                                   .pixels = 20,
                                   .odds = {{catalogue.find(name), 0.97}}}}};
    };
    survey.add(frame("no-left"), 0, {});
    return survey.add(frame(second), seconds, {}).size() + survey.in_sight().size();
  };
  CHECK(signs_after(1, "no-left") == 1);
  CHECK(signs_after(2, "no-left") == 1);
  CHECK(signs_after(5, "no-left") == 2);
  CHECK(signs_after(1, "no-right") == 2);
}

}  // namespace
}  // namespace rulenav::testing
