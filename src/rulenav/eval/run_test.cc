#include "rulenav/eval/run.h"

#include "rulenav/eval/level_run.h"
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
                            .sight = SightKind::kOracle,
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
  const int way = GENERATE(seeds(9));
  const std::size_t finished = std::array<std::size_t, 3>{1, 17, 40}[way / 3];
  const std::size_t torn_bytes = std::array<std::size_t, 3>{0, 1, 50}[way % 3];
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
  const RunOptions first{.level = 3, .sight = SightKind::kOracle, .conditions = Conditions::kReal};
  run_level(benchmark, first, folder.path());
  const std::string before = contents(folder.path());
  const auto refusal = [&](const auto& change) {
    RunOptions options = first;
    change(options);
    return error_of([&] { run_level(benchmark, options, folder.path()); });
  };
  CHECK(refusal([](RunOptions& options) { options.seed = 1; }).contains("differs in: seed"));
  // A run stores its conditions only where they are not the default.
  CHECK(refusal([](RunOptions& options) {
          options.conditions = Conditions::kIdeal;
        }).contains("differs in: conditions"));
  CHECK(refusal([](RunOptions& options) { options.labels = {"told"}; }).contains("labels"));
  CHECK(error_of([&] { run_level(town_benchmark(3), first, folder.path()); }).contains("graph"));
  CHECK(contents(folder.path()) == before);
  run_level(benchmark, {.level = 4, .sight = SightKind::kOracle}, folder.path(), true);
  CHECK(contents(folder.path()) != before);
}

TEST_CASE("the episodes of a caller's planner are reused only on request") {
  const ScratchFolder folder;
  const Benchmark benchmark = town_benchmark(2);
  const OwnPlanner planner{"mine", [] { return std::make_unique<StopPlanner>(); }};
  RunOptions options{.level = 3, .sight = SightKind::kOracle, .limit = 3, .planner = &planner};
  run_level(benchmark, options, folder.path());
  CHECK(error_of([&] { run_level(benchmark, options, folder.path()); }).contains("3 episodes"));
  options.resume = true;
  run_level(benchmark, options, folder.path(), false,
            [](std::size_t, std::size_t) { FAIL("an episode was played again"); });
}

TEST_CASE("the oracle is used only if it is named, and is a label only if it is used") {
  const Benchmark benchmark = town_benchmark(2);
  const auto labels = [&](RunOptions options) {
    options.agent = AgentKind::kForward;
    return joined(LevelRun(benchmark, options).labels());
  };
  CHECK(RunOptions().sight == SightKind::kBuiltin);
  CHECK(error_of([&] { labels({.oracle = {.miss_rate = 0.1}}); }).contains("the oracle's"));
  CHECK(labels({.sight = SightKind::kOracle}) == "oracle sight");
  CHECK(labels({.shield = ShieldKind::kOff, .sight = SightKind::kOracle}).empty());
  CHECK(labels({.shield = ShieldKind::kOff, .sight = SightKind::kDetections}).empty());
  CHECK(labels({.shield = ShieldKind::kOff,
                .sight = SightKind::kOracle,
                .policy_reads_signs = true}) == "oracle sight");
}

TEST_CASE("against the legal route, the lawful agent scores full marks and the rule-breaker less") {
  const Benchmark benchmark = town_benchmark(GENERATE(range(0, 3)));
  const LevelRun lawful(
      benchmark, {.level = 4, .agent = AgentKind::kLegalReference, .shield = ShieldKind::kOff});
  const LevelRun breaker(benchmark, {.level = 4, .shield = ShieldKind::kOff});
  std::size_t detours = 0;
  for (std::size_t i = 0; i < benchmark.episodes.size(); ++i) {
    const Scores kept = lawful.score(i, lawful.runner().play(benchmark.episodes[i]).trace);
    const Scores broken = breaker.score(i, breaker.runner().play(benchmark.episodes[i]).trace);
    for (const Metric metric :
         {Metric::kLegalNdtw, Metric::kLegalSdtw, Metric::kLegalSed, Metric::kLegalCls}) {
      CHECK(kept[metric] == 1);
      CHECK((broken[metric] < 1) == (broken[Metric::kCvr] > 0));
    }
    detours += kept[Metric::kNdtw] < 1 ? 1 : 0;
  }
  CHECK(detours > 0);
}

}  // namespace
}  // namespace rulenav::testing
