#include "rulenav/inject/injection.h"

#include <atomic>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

/// A street with a no-entry sign on each of its first links, stored, with photographs.
struct Job {
  explicit Job(std::size_t signs) {
    const Graph& graph = benchmark.graph;
    for (std::size_t i = 0; i < signs; ++i) {
      Sign posting = no_entry(graph, kLetters.substr(i, 2));
      posting.design = "00017";
      stand_by_road(posting, graph, Heading(90));
      benchmark.levels[1].push_back(posting);
      write_image(options.source.panoramas / (kLetters[i] + std::string(".jpg")),
                  blotches({2048, 1024}, 0));
    }
    benchmark.episodes.push_back({.id = "0", .route = nodes(graph, "ab")});
    write_benchmark(benchmark, folder);
  }

  Placement run() { return inject(benchmark, folder, options).cast; }
  std::size_t rules_stored() const { return read_benchmark(folder).rules(1).all().size(); }

  static constexpr std::string_view kLetters = "abcdefghijklmno";
  ScratchFolder scratch;
  fs::path folder = scratch.path() / "bench";
  Benchmark benchmark{sketch("a-b-c-d-e-f-g-h-i-j-k-l-m-n-o")};
  InjectOptions options{.source = {.panoramas = scratch.path() / "photographs", .range = 15},
                        .examples = 0};
};

TEST_CASE("a sign that comes out badly is placed again") {
  Job job(1);
  int calls = 0;
  job.options.specialists.retoucher = {"fails once", "1", [&](const InpaintingRequest& commission) {
                                         return ++calls == 1 ? commission.scene
                                                             : commission.composited;
                                       }};
  const PlacedSign sign = job.run().signs.at(0);
  CHECK(sign.takes.size() == 2);
  CHECK(sign.moved());
  CHECK(job.rules_stored() == 1);
}

TEST_CASE("a sign that never comes out legible is out of the rules, until a later job mends it") {
  Job job(1);
  job.options.specialists.retoucher = {
      "paints nothing", "1", [](const InpaintingRequest& commission) { return commission.scene; }};
  const PlacedSign sign = job.run().signs.at(0);
  CHECK(sign.fate == PlacementStatus::kRejected);
  CHECK(sign.takes.size() == kMaxAttempts);
  CHECK(job.rules_stored() == 0);
  CHECK(!fs::exists(job.folder / "level-1/panoramas"));

  job.options.specialists = {};
  job.run();
  CHECK(job.rules_stored() == 1);
}

TEST_CASE("the low mode of the scores is placed again") {
  Job job(14);
  job.options.store_panoramas = false;
  std::atomic<int> calls = 0;
  job.options.specialists.judge = {"faults the first four", "1", [&](auto&&...) {
                                     const int call = calls++;
                                     return (call < 4 ? 0.1 : 0.5) + 0.001 * (call % 5);
                                   }};
  const Placement placement = job.run();
  CHECK(std::ranges::count_if(placement.signs, &PlacedSign::moved) == 4);
  CHECK(job.rules_stored() == 14);
}

TEST_CASE("a retoucher's picture is used within the mask only") {
  Job job(1);
  job.options.specialists.retoucher = {"scribbles", "1", [](const InpaintingRequest& commission) {
                                         Image image = commission.composited.clone();
                                         image.setTo(cv::Scalar(255, 0, 255),
                                                     ~commission.shape_mask);
                                         return image;
                                       }};
  job.run();
  Mask magenta;
  cv::inRange(decode_image(read_encoded_image(job.folder / "level-1/panoramas/a.jpg")),
              cv::Scalar(235, 0, 235), cv::Scalar(255, 20, 255), magenta);
  CHECK(!cv::hasNonZero(magenta));
}

TEST_CASE("signs that were posted on one spot are moved apart") {
  Job job(1);
  job.benchmark.levels[1].push_back(on_approach(job.benchmark.graph, "ba", "no-left"));
  Sign& second = job.benchmark.levels[1].back();
  second.design = job.benchmark.catalogue.find("no-left")->designs.front().id;
  stand_by_road(second, job.benchmark.graph, Heading(90));
  job.run();
  REQUIRE(job.benchmark.levels[1].size() == 2);
  const auto position = [&](std::size_t i) {
    return job.benchmark.graph.plane().project(job.benchmark.levels[1][i].position);
  };
  CHECK((position(0) - position(1)).length() > 0.8);
}

}  // namespace
}  // namespace rulenav::testing
