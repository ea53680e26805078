#include "rulenav/eval/vector_env.h"

#include <set>

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {

TEST_CASE("a vector environment's cost is its violations, and its mask foretells them") {
  const int seed = GENERATE(range(0, 3));
  const Benchmark benchmark = town_benchmark(seed);
  const LevelRun run(benchmark, {.level = 4, .shield = ShieldKind::kOff});
  VectorEnv env(run, 16, seed);
  env.reset();
  Random random(seed, "actions");
  std::vector<double> costs(env.size());
  double total = 0;
  for (int step = 0; step < 300; ++step) {
    const VectorEnv::Columns before = env.columns();
    std::vector<std::int64_t> actions(env.size());
    for (auto& action : actions) action = random.below(5) > 0 ? 0 : random.below(4);
    env.step(actions);
    for (std::size_t i = 0; i < env.size(); ++i) {
      const double cost = env.columns().cost[i];
      if ((before.terminated[i] | before.truncated[i]) != 0) {
        costs[i] = 0;
      } else if ((cost > 0) == (before.mask[i * VectorEnv::kActions + actions[i]] != 0)) {
        FAIL("the mask and the cost disagree");
      }
      costs[i] += cost;
      total += cost;
    }
  }
  for (std::size_t i = 0; i < env.size(); ++i)
    CHECK(costs[i] == env.rollout(i).walk().trace().violations.size());
  CHECK(total > 0);
}

TEST_CASE("shards hold each episode once") {
  const Benchmark benchmark = town_benchmark(1);
  const std::size_t count = GENERATE(1, 2, 7);
  std::multiset<std::string> ids;
  for (std::size_t index = 0; index < count; ++index) {
    for (const Episode& episode : episodes_of_run(benchmark, {.limit = 9, .shard = {index, count}}))
      ids.insert(episode.id);
  }
  CHECK(ids == (benchmark.episodes | std::views::take(9) | std::views::transform(&Episode::id) |
                std::ranges::to<std::multiset>()));
}

TEST_CASE("a sample takes each episode as often as any other, and holds every smaller one") {
  const Benchmark benchmark = town_benchmark(1);
  const auto ids_of = [&](std::size_t sample, std::uint64_t seed) {
    return episodes_of_run(benchmark, {.seed = seed, .limit = 10, .sample = sample}) |
           std::views::transform(&Episode::id) | std::ranges::to<std::set>();
  };
  std::multiset<std::string> taken;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    taken.insert_range(ids_of(3, seed));
    if (!std::ranges::includes(ids_of(6, seed), ids_of(3, seed))) FAIL("it is no part");
  }
  CHECK(taken.size() == 1500);
  for (const std::string& id : ids_of(99, 0)) CHECK(std::abs(taken.count(id) - 150.0) < 40);
}

TEST_CASE("the distances to a goal are those of a plain search") {
  const Graph graph = random_graph(GENERATE(range(0, 6)));
  const Chains chains(graph);
  for (const NodeId goal : graph.node_ids()) {
    const DistancesTo distances(chains, goal);
    for (const NodeId node : graph.node_ids()) {
      if (distances.from(node) != distance_between(graph, node, goal)) FAIL("they differ");
    }
  }
}

}  // namespace rulenav::testing
