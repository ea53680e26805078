#include "rulenav/sensors/street_camera.h"

#include <hwy/targets.h>

#include <opencv2/imgproc.hpp>

#include "rulenav/artwork/sign_face.h"
#include "rulenav/camera/blur.h"
#include "rulenav/camera/projection.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/mapping/sign_watch.h"
#include "rulenav/sensors/simd/exposure.h"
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

TEST_CASE("a picture is the same with every instruction set, and on any number of threads") {
  Benchmark town = town_benchmark(GENERATE(1, 2));
  town.siting = Siting::kUs;
  const LevelPictures pictures(town, {}, 4, {});
  const StreetCamera street(town, 4, pictures, Conditions::kReal);
  const auto take_all = [&] {
    Random random(town.seed, "cameras");
    std::vector<Image> all;
    for (std::uint64_t i = 0; i < 12; ++i) {
      const NodeId at = random.pick(town.levels.at(4)).reader();
      const CameraVisit visit{at, town.graph.position(at) + Vec2{1, 1}, static_cast<Sky>(i % 3), i};
      const int width = cvRound(std::pow(700, random.uniform()));
      const Camera camera{.heading = Heading(random.uniform(0, 360)),
                          .fov = random.uniform(20, 179),
                          .size = {width, cvRound(random.uniform(1, 300))}};
      all.push_back(street.view(visit, camera));
      all.push_back(street.close_up(visit, {camera.heading})({500, 450, 37, 90}));
      if (i == 0) all.push_back(street.panorama(visit));
    }
    return all;
  };
  const std::vector<Image> best = take_all();
  for (const std::int64_t target : {HWY_AVX2, HWY_SSE4, HWY_SSE2}) {
    CAPTURE(hwy::TargetName(target));
    // A lower bit is a better target.
    hwy::DisableTargets(target - 1);
    std::vector<Image> others;
    with_threads(1, [&] { others = take_all(); });
    hwy::DisableTargets(0);
    for (const auto [one, other] : std::views::zip(best, others))
      CHECK(cv::norm(one, other, cv::NORM_INF) == 0);
  }
}

TEST_CASE("an exposure is the warp, blur and gain that OpenCV makes in three passes") {
  Random random(GENERATE(range(0, 8)), "exposure");
  const Image source = blotches({cvRound(random.uniform(8, 400)), 60}, 1);
  const double tilt = random.uniform(-0.003, 0.003);
  const cv::Matx33d map(1, 50 * tilt, random.uniform(-9, 9), 0, 1, random.uniform(-9, 9), 0, tilt,
                        1);
  const double sigma = random.uniform(0.3, 1.5);
  const float gain = static_cast<float>(random.uniform(0.5, 2));
  Image expected;
  cv::warpPerspective(source, expected, map, source.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                      cv::BORDER_REPLICATE);
  cv::GaussianBlur(expected, expected, {5, 5}, sigma, sigma, cv::BORDER_REPLICATE);
  expected *= gain;
  const auto exposed = [&](float noise) {
    return expose(source, {source.size(), map, gaussian_weights(2, sigma), gain, noise, random});
  };
  CHECK(cv::norm(exposed(0), expected, cv::NORM_INF) <= 4);
  const double deviation = cv::norm(exposed(5), exposed(0)) / std::sqrt(3.0 * source.total());
  CHECK((deviation > 3 && deviation < 5.3));
}

TEST_CASE("a window into a photograph shows its area of the view, across the seam too") {
  const Lens whole = Lens::panorama(Heading(10), {1024, 512});
  const Image panorama = blotches(whole.size(), 1);
  const Camera camera{.heading = Heading(GENERATE(30, 190)), .fov = 90, .size = {256, 128}};
  const cv::Rect area(100, 20, 70, 50);
  CHECK(mean_gap(view_of(panorama, whole, Lens::level(camera).window(area, 2)),
                 view_of(panorama, whole.centre(), camera)(area)) < 1);
}

TEST_CASE("a closer look reads arrows of six to ten pixels, and measures them better") {
  const Camera camera{.heading = Heading(90), .size = kSignCamera.size};
  const Catalogue catalogue = Catalogue::built_in();
  const BuiltinReader reader(catalogue);
  const double height = drawn_face("us-one-way-left").value().metres.height;
  // In pixels: without close-ups, and with.
  std::array<std::vector<double>, 2> errors;
  for (int metres = 13; metres <= 22; ++metres) {
    const Benchmark benchmark = street_with_a_sign("us-one-way-left", metres);
    const LevelPictures pictures(benchmark, {}, 1, {});
    const StreetCamera street(benchmark, 1, pictures, Conditions::kIdeal);
    const NodeId start = node(benchmark.graph, 'A');
    const CameraVisit visit{start, benchmark.graph.position(start)};
    const Image view = street.view(visit, camera);
    for (const int closely : {0, 1}) {
      const Zoom zoom = [&] { return street.close_up(visit, camera); };
      SightTally tally;
      for (const SignReading& sign :
           reader.read_street(view, {closely == 1 ? zoom : Zoom()}, tally)) {
        CHECK(name_or_unknown(sign.category) == "one-way-left");
        CHECK(sign.detail == (closely == 1 ? kFullDetail : 1));
        CHECK(cv::norm(centre_of(sign.box) - Lens::level(camera).project({1.0 * metres, 1}, 0)) <
              1);
        errors[closely].push_back(
            std::abs(sign.box.height - height * camera.focal_length() / metres));
      }
    }
  }
  CHECK(errors[1].size() >= 7);
  CHECK(cv::mean(errors[1])[0] < 0.7 * cv::mean(errors[0])[0]);
}

}  // namespace
}  // namespace rulenav::testing
