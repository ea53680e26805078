#include "rulenav/sensors/street_camera.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/projection.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/mapping/sign_watch.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

/// A street that runs east from A, with one sign beside it that faces A.
Benchmark street_with_a_sign(const std::string& design, double metres) {
  Benchmark benchmark{sketch("A-B-C-D-E-F-G")};
  const Graph& graph = benchmark.graph;
  benchmark.siting = Siting::kUs;
  Sign sign{.category = "one-way-left", .design = design, .node = node(graph, 'B')};
  sign.position = graph.plane().unproject(graph.position(node(graph, 'A')) + Vec2{metres, 1});
  sign.facing = Heading(270);
  benchmark.levels[1] = {sign};
  return benchmark;
}

double mean_gap(const Image& fine, const Image& coarse) {
  Image shrunk;
  cv::resize(fine, shrunk, coarse.size(), 0, 0, cv::INTER_AREA);
  return cv::norm(shrunk, coarse, cv::NORM_L1) / static_cast<double>(3 * coarse.total());
}

TEST_CASE("a close-up shows its area of the view, under every sky") {
  const Benchmark benchmark = street_with_a_sign("us-one-way-left", 15);
  const LevelPictures pictures(benchmark, {}, 1, {});
  const StreetCamera street(benchmark, 1, pictures, Conditions::kReal);
  const NodeId start = node(benchmark.graph, 'B');
  const CameraVisit visit{start, benchmark.graph.position(start),
                          GENERATE(Sky::kDay, Sky::kNight, Sky::kRain), 3};
  const Camera camera{.heading = Heading(70), .size = kSignCamera.size};
  const Image view = street.view(visit, camera);
  const CloseUp close_up = street.close_up(visit, camera);
  Random random(0, "areas");
  double own = 0;
  double beside = 0;
  for (int i = 0; i < 12; ++i) {
    const cv::Rect area(cvRound(random.uniform(0, 1200)), cvRound(random.uniform(100, 300)), 60,
                        80);
    const Image fine = close_up(area);
    REQUIRE(fine.size() == area.size() * kFullDetail);
    own += mean_gap(fine, view(area)) / 12;
    beside += std::min(mean_gap(fine, view(area + cv::Point(2, 0))),
                       mean_gap(fine, view(area + cv::Point(0, 2)))) /
              12;
  }
  CHECK(own < 6);
  CHECK(own < beside);
}

TEST_CASE("a window into a photograph shows its area of the view, across the seam too") {
  const Lens whole = Lens::panorama(Heading(10), {1024, 512});
  const Image panorama = blotches(whole.size(), 1);
  const Camera camera{.heading = Heading(GENERATE(30, 190)), .fov = 90, .size = {256, 128}};
  const cv::Rect area(100, 20, 70, 50);
  CHECK(mean_gap(view_of(panorama, whole, Lens::level(camera).window(area, 2)),
                 view_of(panorama, whole.centre(), camera)(area)) < 1);
}

TEST_CASE("a closer look reads an arrow that is five pixels high") {
  const Benchmark benchmark = street_with_a_sign("us-one-way-left", 22);
  const LevelPictures pictures(benchmark, {}, 1, {});
  const StreetCamera street(benchmark, 1, pictures, Conditions::kIdeal);
  const NodeId start = node(benchmark.graph, 'A');
  const CameraVisit visit{start, benchmark.graph.position(start)};
  const Camera camera{.heading = Heading(90), .size = kSignCamera.size};
  SightTally tally;
  const std::vector<SignReading> signs =
      BuiltinReader(benchmark.catalogue)
          .read_street(
              street.view(visit, camera), {[&] { return street.close_up(visit, camera); }}, tally);
  REQUIRE(signs.size() == 1);
  CHECK(name_or_unknown(signs[0].category) == "one-way-left");
  CHECK(signs[0].detail == kFullDetail);
  CHECK(signs[0].box.height < 8);
  CHECK(cv::norm(centre_of(signs[0].box) - Lens::level(camera).project({22, 1}, 0)) < 1);
}

}  // namespace
}  // namespace rulenav::testing
