#include "rulenav/camera/projection.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/quality.h"
#include "rulenav/core/random.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a camera aimed at a point of the panorama has it in the middle") {
  Random random(GENERATE(range(0, 12)), "aim");
  const Heading yaw(random.uniform(0, 360));
  const cv::Point point(GENERATE(0, 719, 200), 60 + static_cast<int>(random.below(240)));
  Image panorama = Image::zeros(360, 720);
  panorama(point) = {255, 255, 255};
  const Camera camera{yaw.turned((point.x + 0.5) / 2 - 180),
                      90 - (point.y + 0.5) / 2,
                      random.uniform(5, 30),
                      {101, 61}};
  cv::Mat1b grey;
  cv::cvtColor(view_of(panorama, yaw, camera), grey, cv::COLOR_BGR2GRAY);
  const cv::Moments light = cv::moments(grey);
  CHECK(std::abs(light.m10 / light.m00 - 50) < 0.5);
  CHECK(std::abs(light.m01 / light.m00 - 30) < 0.5);
}

TEST_CASE("clockwise is to the right in a view, and the field of view is its width") {
  Image panorama = Image::zeros(360, 720);
  panorama.colRange(360 + 2 * 45, 720) = cv::Vec3b(255, 255, 255);
  const Image view = view_of(panorama, Heading(30), {.heading = Heading(30), .size = {400, 40}});
  // tan 45 / tan 60 of the way from the middle to the edge.
  CHECK(view(20, 312)[0] == 0);
  CHECK(view(20, 318)[0] == 255);
}

/// The way back: draws what `camera` saw into the panorama, and returns the pixels that it covers.
Mask paste_view(const Image& view, const Camera& camera, Image& panorama, Heading yaw) {
  const Lens lens = Lens::panorama(yaw, panorama.size());
  const double focal_length = camera.focal_length();
  const double sine = std::sin(camera.pitch * kRadiansPerDegree);
  const double cosine = std::cos(camera.pitch * kRadiansPerDegree);
  cv::Mat2f places(panorama.size(), cv::Vec2f());
  Mask covered(panorama.size(), 0);
  for (int x = 0; x < panorama.cols; ++x) {
    const Vec2 level = body_from_world(lens.column(x).direction, camera.heading);
    for (int y = 0; y < panorama.rows; ++y) {
      const double ahead = level.y * cosine + lens.row_slope(y) * sine;
      const double up = lens.row_slope(y) * cosine - level.y * sine;
      const cv::Point2d place(view.cols / 2.0 + focal_length * level.x / ahead,
                              view.rows / 2.0 - focal_length * up / ahead);
      if (ahead <= 0 || !cv::Rect2d(0, 0, view.cols, view.rows).contains(place)) continue;
      places(y, x) = cv::Vec2d(place.x - 0.5, place.y - 0.5);
      covered(y, x) = 255;
    }
  }
  Image seen;
  cv::remap(view, seen, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  seen.copyTo(panorama, covered);
  return covered;
}

TEST_CASE("a view pasted back restores the panorama, across the seam and at any field of view") {
  const int seed = GENERATE(range(0, 4));
  const double fov = GENERATE(12, 90, 120, 165);
  Random random(seed, "camera");
  const Image panorama = blotches({512, 256}, seed);
  const Heading yaw(random.uniform(0, 360));
  const Camera camera{yaw.turned(seed == 0 ? 180 : random.uniform(0, 360)),
                      seed == 0 ? 0 : random.uniform(-80, 80),
                      fov,
                      {640, 480}};
  Image restored = Image::zeros(panorama.size());
  const Mask covered = paste_view(view_of(panorama, yaw, camera), camera, restored, yaw);
  REQUIRE(cv::countNonZero(covered) > 100);
  CHECK(cv::norm(restored, panorama, cv::NORM_L1, covered) / (3 * cv::countNonZero(covered)) < 2);
  CHECK(cv::norm(restored, cv::NORM_INF, ~covered) == 0);
  if (seed == 0) CHECK((covered(128, 0) & covered(128, 511)) == 255);
}

TEST_CASE("a view over the seam equals that of the panorama turned half round") {
  const Image panorama = blotches({512, 256}, 1);
  const Image turned = cut_wrapping(panorama, {256, 0, 512, 256});
  const Camera camera{.heading = Heading(185), .size = {200, 200}};
  CHECK(!psnr(view_of(panorama, Heading(0), camera), view_of(turned, Heading(180), camera)));
}

TEST_CASE("no camera sees half the horizon") {
  CHECK(error_of([] { view_of(blotches({64, 32}, 0), {}, {.fov = 180}); }).contains("below 180"));
}

TEST_CASE("a link's slice is the nearest") {
  const int count = GENERATE(1, 4, 8, 12);
  Random random(count, "slices");
  for (int i = 0; i < 200; ++i) {
    const Heading yaw(random.uniform(0, 360));
    const Heading link(random.uniform(0, 360));
    const int slice = slice_of(yaw, link, count);
    REQUIRE((slice >= 0 && slice < count));
    CHECK(angle_between(slice_heading(yaw, slice, count), link) <= 180.0 / count + 1e-9);
  }
  CHECK(slice_of(Heading(10), Heading(100), 8) == 2);
}

}  // namespace
}  // namespace rulenav::testing
