#include "rulenav/detection/builtin_reader.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "rulenav/artwork/sign_face.h"
#include "rulenav/camera/boxes.h"
#include "rulenav/core/parallel.h"
#include "rulenav/core/random.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

cv::Rect paste(Image& picture, const std::string& design, cv::Point corner, int side) {
  const cv::Mat4b face = drawn_face(design).value().image;
  const double scale = 1.0 * side / std::max(face.cols, face.rows);
  cv::Mat4b small;
  cv::resize(face, small, {}, scale, scale, cv::INTER_AREA);
  Image colours;
  cv::cvtColor(small, colours, cv::COLOR_BGRA2BGR);
  Mask alpha;
  cv::extractChannel(small, alpha, 3);
  const cv::Rect box(corner, small.size());
  colours.copyTo(picture(box), alpha > 128);
  return box;
}

TEST_CASE("the built-in reader reads nearly every restriction's drawing, and mistakes none") {
  const Catalogue catalogue = Catalogue::built_in();
  const BuiltinReader reader(catalogue);
  Random random(0, "reader");
  SightTally tally;
  int shown = 0;
  int found = 0;
  for (const Category& category : catalogue.categories()) {
    if (!category.restricts(Traveller::kCar)) continue;
    for (const Design& design : category.designs) {
      const int side = static_cast<int>(40 * std::pow(6, random.uniform(0, 1)));
      CAPTURE(design.id, side);
      Image picture = blotches({2 * side + 31, 2 * side + 7}, side);
      const cv::Rect box = paste(picture, design.id, {side / 2, side / 3}, side);
      ++shown;
      for (const SignReading& sign : reader.read(picture, tally)) {
        if (sign.category == nullptr || !sign.category->restricts(Traveller::kCar)) continue;
        // Only their country tells these from their look-alikes.
        const std::map<std::string, std::string> look_alikes{{"00130", "no-left"},
                                                             {"00149", "bicycles-only"}};
        if (!look_alikes.contains(design.id) || look_alikes.at(design.id) != sign.category->name)
          CHECK(sign.category->name == category.name);
        CHECK(box.contains(centre_of(sign.box)));
        if (overlap(sign.box, box) > 0.5) ++found;
      }
    }
  }
  CHECK(found <= shown);
  CHECK(found > 0.95 * shown);
}

TEST_CASE("it reads a sign in any row of a frame, once, on any number of threads") {
  const Catalogue catalogue = Catalogue::built_in();
  const BuiltinReader reader(catalogue);
  SightTally tally;
  Image frame(720, 1280, cv::Vec3b(150, 140, 130));
  std::vector<cv::Rect> boxes;
  // Overhead, across the cut between two strips, and on a low barrier.
  for (const int top : {4, 120, 320, 335, 344, 355, 366, 500, 668})
    boxes.push_back(paste(frame, "00017", {60 + 130 * static_cast<int>(boxes.size()), top}, 48));
  const std::vector<SignReading> signs = reader.read(frame, tally);
  for (const auto& found : {signs, reader.read_street(frame, {.level = true}, tally)}) {
    REQUIRE(found.size() == boxes.size());
    for (const cv::Rect& box : boxes)
      CHECK(std::ranges::any_of(found,
                                [&](const auto& sign) { return overlap(sign.box, box) > 0.8; }));
  }
  with_threads(1, [&] {
    CHECK(std::ranges::equal(reader.read(frame, tally), signs, {}, &SignReading::box,
                             &SignReading::box));
  });
}

TEST_CASE("it reads a one-way plate of 9 pixels in the dark, under a red light") {
  const Catalogue catalogue = Catalogue::built_in();
  const std::string side = GENERATE("left", "right");
  Image view(128, 160, cv::Vec3b(40, 40, 40));
  paste(view, "us-one-way-" + side, {61, 50}, 27);
  cv::GaussianBlur(view, view, {}, 0.5);
  cv::transform(view, view, cv::Matx34d(0.15, 0, 0, 10, 0, 0.15, 0, 10, 0, 0, 0.3, 25));
  SightTally tally;
  const std::vector<SignReading> signs = BuiltinReader(catalogue).read(view, tally);
  REQUIRE(signs.size() == 1);
  CHECK(signs[0].category == catalogue.find("one-way-" + side));
}

TEST_CASE("its corners follow a sign that is turned away") {
  const Catalogue catalogue = Catalogue::built_in();
  const BuiltinReader reader(catalogue);
  const std::string design = GENERATE("00017", "us-no-left-turn", "us-one-way-right");
  const double slope = GENERATE(-0.3, 0.3);
  CAPTURE(design, slope);
  Image square_on(160, 160, cv::Vec3b(170, 150, 120));
  const cv::Rect2d box = paste(square_on, design, {45, 45}, 70);
  Image view;
  const cv::Matx23d turn(0.7, 0, 24, slope, 1, -80 * slope);
  cv::warpAffine(square_on, view, turn, square_on.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  SightTally tally;
  const std::vector<SignReading> signs = reader.read(view, tally);
  REQUIRE(signs.size() == 1);
  const Corners upright{box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}};
  // The corners of its box would be 10 pixels out.
  for (const auto [found, corner] : std::views::zip(signs[0].corners.value(), upright))
    CHECK(cv::norm(found - cv::Point2d(turn * cv::Vec3d(corner.x, corner.y, 1))) < 7);
}

TEST_CASE("the built-in reader takes a picture of any shape") {
  const Catalogue catalogue = Catalogue::built_in();
  const BuiltinReader reader(catalogue);
  SightTally tally;
  const Image blank(GENERATE(cv::Size(1, 1), cv::Size(5000, 2), cv::Size(65, 67)),
                    cv::Vec3b(90, 120, 100));
  CHECK(reader.read(blank, tally).empty());
  CHECK_FALSE(reader.read_box(blank, {{}, cv::Size2d(blank.size())}, tally));
  CHECK_FALSE(reader.read_box(blank, {-50, -50, 10, 10}, tally));
}

}  // namespace
}  // namespace rulenav::testing
