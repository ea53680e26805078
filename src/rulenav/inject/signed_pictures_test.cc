#include "rulenav/inject/signed_pictures.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/core/random.h"
#include "rulenav/inject/camera_response.h"
#include "rulenav/inject/level_pictures.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

/// A street with one no-entry sign, beyond b for those who go east.
struct Street {
  Street() {
    benchmark.levels[1] = {no_entry(graph, "bc")};
    posting().design = "00017";
    stand_by_road(posting(), graph, Heading(90));
  }

  Sign& posting() { return benchmark.levels[1].front(); }

  Composition seen_from(char letter, const Picture& backdrop) const {
    return SignedPictures(resources.context(), benchmark.levels.at(1))
        .compose(node(graph, letter), backdrop);
  }

  Benchmark benchmark{sketch("a-b-c-d")};
  const Graph& graph = benchmark.graph;
  RenderResources resources{benchmark, {}};
};

Picture plain(Heading yaw, const cv::Vec3b& colour = {140, 140, 140}) {
  const cv::Size size(3000, 1500);
  return {Image(size, colour), Lens::panorama(yaw, size)};
}

/// The middle of a mask's pixels, by the panorama's documented formula: heading, and slope.
std::pair<Heading, double> direction_of(const Mask& mask, Heading yaw) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(mask, pixels);
  Vec2 sum;
  double pitch = 0;
  for (const cv::Point pixel : pixels) {
    sum = sum + unit_vector(yaw.turned(360 * ((pixel.x + 0.5) / mask.cols - 0.5)));
    pitch += 180 * (0.5 - (pixel.y + 0.5) / mask.rows) / static_cast<double>(pixels.size());
  }
  return {heading_of(sum), std::tan(pitch * kRadiansPerDegree)};
}

TEST_CASE("a sign's centre, triangulated from two panoramas, is at its posting") {
  Random random(GENERATE(range(0, 8)), "triangulation");
  Street street;
  const Graph& graph = street.graph;
  const Vec2 a = graph.position(node(graph, 'a'));
  const Vec2 b = graph.position(node(graph, 'b'));
  const Vec2 posted = b + Vec2{random.uniform(4, 9), random.uniform(-5, -3.5)};
  street.posting().position = graph.plane().unproject(posted);
  street.posting().height = random.uniform(2, 3.5);

  // The second has the sign on its seam.
  const Heading yaw_a(random.uniform(0, 360));
  const Heading yaw_b = heading_of(posted - b).opposite();
  const Heading from_a = direction_of(street.seen_from('a', plain(yaw_a)).rule_mask, yaw_a).first;
  const auto [from_b, slope] = direction_of(street.seen_from('b', plain(yaw_b)).rule_mask, yaw_b);
  const double reach =
      cross(a - b, unit_vector(from_a)) / cross(unit_vector(from_b), unit_vector(from_a));
  const double miss = std::hypot((b + reach * unit_vector(from_b) - posted).length(),
                                 kDefaultEyeHeight + reach * slope - street.posting().height);
  CHECK(miss < 0.2);
}

TEST_CASE("a sign changes nothing outside its mask, and its rule lies within its shape") {
  const int seed = GENERATE(range(0, 4));
  const Street street;
  const Picture backdrop{blotches({1500, 750}, seed),
                         Lens::panorama(Heading(307 + 90 * seed), {1500, 750})};
  const Image before = backdrop.pixels.clone();
  const Composition after = street.seen_from('b', backdrop);
  const Mask changed = differences(before, after.pixels);
  CHECK(!cv::hasNonZero(changed & (after.shape_mask == 0)));
  CHECK(!cv::hasNonZero(after.rule_mask & (after.shape_mask == 0)));
  CHECK(cv::countNonZero(changed & after.rule_mask) > 150);
  CHECK(cv::countNonZero(after.shape_mask) > cv::countNonZero(after.rule_mask) + 50);
  CHECK(!cv::hasNonZero(differences(before, backdrop.pixels)));
}

TEST_CASE("from behind, a sign is blank") {
  const Street street;
  const Composition behind = street.seen_from('c', plain({}));
  REQUIRE(behind.labels.size() == 1);
  CHECK(!behind.labels[0].shows_front);
  CHECK(!cv::hasNonZero(behind.rule_mask));
  const cv::Scalar colour = cv::mean(behind.pixels(behind.labels[0].plate_box));
  CHECK(std::abs(colour[2] - colour[0]) < 2);
}

TEST_CASE("a wall that is nearer hides a sign") {
  const Street street;
  Picture walled = plain({});
  walled.depth = cv::Mat1b(walled.pixels.size(), static_cast<uchar>(3 / kMetresPerDepthStep));
  CHECK(street.seen_from('b', walled).labels.empty());
  walled.depth = 12 / kMetresPerDepthStep;
  CHECK(street.seen_from('b', walled).labels.size() == 1);
}

TEST_CASE("a sign takes on the exposure and colour cast of its picture") {
  const Street street;
  const auto bar = [&](const cv::Vec3b& light) {
    const Composition seen = street.seen_from('b', plain({}, light));
    const cv::Rect box = seen.labels.at(0).plate_box;
    return cv::Vec3i(seen.pixels((box.tl() + box.br()) / 2));
  };
  CHECK(bar({160, 160, 160})[1] > bar({70, 70, 70})[1] + 50);
  CHECK(bar({110, 130, 160})[2] > bar({110, 130, 160})[0] + 15);
  CHECK(bar({160, 130, 110})[0] > bar({160, 130, 110})[2] + 15);
}

TEST_CASE("the blur and noise of a picture are measured") {
  const double blur = GENERATE(0.6, 1.1);
  const double noise = GENERATE(0.0, 3.0);
  cv::Mat1f grey(200, 200, 60.0F);
  for (int x = 10; x < 190; x += 40) grey.colRange(x, x + 20) = 200;
  cv::GaussianBlur(grey, grey, {}, blur);
  cv::Mat1f grain(grey.size());
  cv::RNG(1).fill(grain, cv::RNG::NORMAL, 0, noise);
  Image image;
  cv::cvtColor(cv::Mat1b(cv::Mat1f(grey + grain)), image, cv::COLOR_GRAY2BGR);
  const CameraResponse response = estimate_response(image);
  CHECK(std::abs(response.blur - blur) < 0.25);
  CHECK(std::abs(response.noise - noise) < 0.4);
}

}  // namespace
}  // namespace rulenav::testing
