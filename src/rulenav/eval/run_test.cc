#include "rulenav/eval/run.h"

#include "rulenav/rules/rules_io.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

std::string contents(const fs::path& run) {
  return read_text(run / "episodes.jsonl").text + read_text(run / "summary.json").text +
         read_text(run / "map.json").text;
}

constexpr RunOptions kNoisy{.level = 4,
                            .agent = AgentKind::kRandom,
                            .start_heading = StartHeading::kRandom,
                            .oracle = {0.1, 0.1},
                            .odometry_noise = 0.02};

TEST_CASE("results are the same at any thread count") {
  const int seed = GENERATE(range(0, 3));
  const ScratchFolder folder;
  const auto results = [&](int threads) {
    std::string text;
    with_threads(threads, [&] {
      const Benchmark benchmark = town_benchmark(seed);
      run_level(benchmark, kNoisy, folder.path(), true);
      text = postings_text(benchmark.rules(2), benchmark.graph) + contents(folder.path());
    });
    return text;
  };
  const std::string single = results(1);
  CHECK(results(2) == single);
  CHECK(results(7) == single);
}

TEST_CASE("a run that is cut off anywhere resumes to the same bytes") {
  const std::size_t finished = GENERATE(1, 17, 40);
  const std::size_t torn_bytes = GENERATE(0, 1, 50);
  const ScratchFolder folder;
  const Benchmark benchmark = town_benchmark(2);
  run_level(benchmark, kNoisy, folder.path() / "whole");

  const fs::path cut = folder.path() / "cut";
  with_threads(1, [&] {
    CHECK_THROWS(run_level(benchmark, kNoisy, cut, false, [&](std::size_t done, std::size_t) {
      if (done == finished) throw std::runtime_error("cut off");
    }));
  });
  fs::resize_file(cut / "unfinished.jsonl", fs::file_size(cut / "unfinished.jsonl") - torn_bytes);

  std::size_t played = 0;
  run_level(benchmark, kNoisy, cut, false, [&](std::size_t, std::size_t) { ++played; });
  CHECK(played == 40 - finished + (torn_bytes > 1 ? 1 : 0));
  CHECK(contents(cut) == contents(folder.path() / "whole"));
  CHECK_FALSE(fs::exists(cut / "unfinished.jsonl"));
}

TEST_CASE("another run is neither mixed in nor replaced unasked") {
  const ScratchFolder folder;
  const Benchmark benchmark = town_benchmark(2);
  run_level(benchmark, {.level = 3}, folder.path());
  const std::string before = contents(folder.path());
  CHECK(error_of([&] {
          run_level(benchmark, {.level = 3, .seed = 1}, folder.path());
        }).contains("differs in: seed"));
  CHECK(error_of([&] {
          run_level(town_benchmark(3), {.level = 3}, folder.path());
        }).contains("graph"));
  CHECK(contents(folder.path()) == before);
  run_level(benchmark, {.level = 4}, folder.path(), true);
  CHECK(contents(folder.path()) != before);
}

}  // namespace
}  // namespace rulenav::testing
