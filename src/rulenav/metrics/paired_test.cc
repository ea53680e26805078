#include "rulenav/metrics/paired.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "rulenav/core/random.h"

namespace rulenav {
namespace {

PairedDifference paired_spl(const std::vector<double>& first, const std::vector<double>& second) {
  const auto resampled = [](const std::vector<double>& values) {
    std::vector<Scores> episodes(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) episodes[i][Metric::kSpl] = values[i];
    return Resampled(episodes);
  };
  return resampled(first).against(resampled(second), Metric::kSpl);
}

TEST_CASE("Wins and losses alone get McNemar's exact p-value") {
  const PairedDifference found =
      paired_spl({0, 0, 0, 0, 0, 0, 1, 1, 0}, {1, 1, 1, 1, 1, 1, 0, 1, 0});
  CHECK(found.higher == 6);
  CHECK(found.lower == 1);
  CHECK(found.p_value == Catch::Approx(2.0 * (1 + 7) / 128));
  CHECK(found.difference.mean == Catch::Approx(5.0 / 9));
}

TEST_CASE("A small, steady gain is found under large differences between episodes") {
  Random random(1, "gain");
  std::vector<double> first;
  std::vector<double> second;
  for (int i = 0; i < 50; ++i) {
    first.push_back(random.uniform());
    second.push_back(first.back() + random.uniform(0, 0.02));
  }
  const PairedDifference found = paired_spl(first, second);
  CHECK(found.difference.low > 0.005);
  CHECK(found.difference.high < 0.015);
  CHECK(found.p_value < 0.001);
  CHECK(paired_spl(second, first).difference.high == Catch::Approx(-found.difference.low));
  CHECK(paired_spl(first, first).p_value == 1);
}

TEST_CASE("Runs that differ by chance alone seldom get a small p-value") {
  Random random(2, "chance");
  constexpr int kTrials = 30;
  double total = 0;
  int small = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> first(20);
    std::vector<double> second(20);
    for (double& value : first) value = random.uniform();
    for (double& value : second) value = random.uniform();
    const double p_value = paired_spl(first, second).p_value;
    total += p_value;
    small += p_value < 0.05 ? 1 : 0;
  }
  CHECK(small <= 4);
  CHECK(total / kTrials == Catch::Approx(0.5).margin(0.15));
}

}  // namespace
}  // namespace rulenav
