#include "rulenav/benchmark/levels.h"

#include <algorithm>
#include <set>

#include "rulenav/benchmark/audit.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/solvability.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a built level is always solvable, and its signs fit") {
  const int seed = GENERATE(seeds(24));
  CAPTURE(seed);
  const Benchmark benchmark = town_benchmark(seed, static_cast<Traveller>(seed / 6));
  const std::vector<LevelAudit> levels = audit(benchmark);
  for (const LevelAudit& level : levels) {
    CAPTURE(level.level);
    CHECK(level.unsolvable.empty());
    CHECK(level.misfit_signs == 0);
    CHECK(level.signs > 0);
  }
  CHECK(levels.back().illegal_routes > 0);
}

TEST_CASE("a small town comes near its targets by drawing again") {
  const Benchmark benchmark = town_benchmark(GENERATE(1, 2, 3), Traveller::kCar, 200);
  for (const LevelAudit& level : audit(benchmark))
    CHECK(shortcomings(level) == std::vector<std::string>());
}

TEST_CASE("each level draws on its own quartile") {
  const Benchmark benchmark = town_benchmark(3);
  const auto ranking = criticality(benchmark.graph, benchmark.episodes);
  for (int level = 1; level <= kLevels; ++level) {
    for (const Sign& posting : benchmark.levels.at(level)) {
      const auto rank =
          ranking.end() - std::ranges::find(ranking, posting.node, &Criticality::node);
      CHECK((4 * rank - 1) / std::ssize(ranking) + 1 == level);
    }
  }
}

TEST_CASE("the audit finds what is unsolvable or does not fit") {
  Benchmark benchmark{sketch("a-b-c-d")};
  const Graph& graph = benchmark.graph;
  benchmark.episodes = {{.id = "east", .route = nodes(graph, "abcd")},
                        {.id = "west", .route = nodes(graph, "dc")}};
  benchmark.levels[1] = {no_entry(graph, "bc"), on_approach(graph, "ab", "no-left")};
  const LevelAudit level = audit(benchmark).front();
  CHECK(level.unsolvable == std::vector<std::string>{"east"});
  CHECK(level.without_legal_path == 1);
  CHECK(level.misfit_signs == 1);
  CHECK(level.routes_meeting_sign == 0.5);
  CHECK(level.illegal_routes == 0.5);
  CHECK(shortcomings(level).size() == 2);
}

TEST_CASE("a way back may take 70 moves and no more") {
  const std::size_t ring_size = GENERATE(71, 72);
  NodeList list;
  for (std::size_t i = 0; i < ring_size; ++i) list.add({std::to_string(i)});
  GraphBuilder builder(std::move(list));
  for (std::size_t i = 0; i < ring_size; ++i) {
    builder.add_link({NodeId(i), NodeId((i + 1) % ring_size), Heading(90)});
    builder.add_link({NodeId((i + 1) % ring_size), NodeId(i), Heading(270)});
  }
  const Graph ring = std::move(builder).build();
  const Rules rules(ring, std::vector{no_entry(ring, "01")}, Catalogue::built_in(),
                    Traveller::kCar);
  CHECK(check_solvability(ring, rules.mask(), {.route = nodes(ring, "01")}).solvable ==
        (ring_size == 71));
}

TEST_CASE("a written benchmark reads back the same") {
  const ScratchFolder folder;
  const Benchmark built = town_benchmark(1, Traveller::kLorry);
  write_benchmark(built, folder.path());
  const Benchmark read = read_benchmark(folder.path());
  CHECK(read.traveller == Traveller::kLorry);
  CHECK(episodes_text(read.episodes, read.graph) == episodes_text(built.episodes, built.graph));
  for (int level = 0; level <= kLevels; ++level) {
    CHECK(postings_text(read.rules(level), read.graph) ==
          postings_text(built.rules(level), built.graph));
  }
}

}  // namespace
}  // namespace rulenav::testing
