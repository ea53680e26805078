#include "rulenav/inject/mixture.h"

#include <opencv2/core.hpp>

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

void draw(std::vector<double>& scores, int count, double mean, double deviation, int seed) {
  cv::RNG random(seed + 1);
  for (int i = 0; i < count; ++i) scores.push_back(mean + random.gaussian(deviation));
}

auto rejected(const std::vector<double>& scores) {
  const Mixture mixture = fit_mixture(scores).value_or(Mixture());
  return std::ranges::count_if(scores, [&](double score) { return mixture.rejects(score); });
}

TEST_CASE("a single mode rejects nothing") {
  const int count = GENERATE(1, 5, 60, 400);
  const int seed = GENERATE(range(0, 10));
  std::vector<double> scores;
  draw(scores, count, 0.1, 0.02, seed);
  CHECK(rejected(scores) == 0);
  CHECK(rejected(std::vector<double>(count, 0.3)) == 0);
}

TEST_CASE("of two modes the low one is rejected, at any scale") {
  const double scale = GENERATE(0.01, 1.0, 100.0);
  const int seed = GENERATE(range(0, 5));
  std::vector<double> scores;
  draw(scores, 30, -8 * scale, scale, seed);
  draw(scores, 70, 2 * scale, 0.5 * scale, seed + 100);
  CHECK(rejected(scores) == 30);
  // The wider component's tail must not claim a very good score.
  CHECK(!fit_mixture(scores).value_or(Mixture()).rejects(50 * scale));
}

}  // namespace
}  // namespace rulenav::testing
