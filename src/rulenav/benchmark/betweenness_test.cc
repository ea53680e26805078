#include "rulenav/benchmark/betweenness.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "rulenav/streets/chains.h"
#include "rulenav/streets/town.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// Brandes' algorithm as published, one pass a node.
std::vector<double> plain_betweenness(const Graph& graph) {
  const auto count = static_cast<double>(graph.node_count());
  std::vector<double> result(graph.node_count());
  for (const NodeId source : graph.node_ids()) {
    const std::vector<int> distance = plain_distances(graph, source);
    auto order = std::ranges::to<std::vector>(graph.node_ids());
    std::ranges::sort(order, {}, [&](NodeId id) { return distance[id.index()]; });
    std::vector<std::pair<std::size_t, std::size_t>> steps;
    for (const NodeId from : order) {
      for (const NodeId to : graph.neighbours(from)) {
        if (distance[to.index()] == distance[from.index()] + 1)
          steps.emplace_back(from.index(), to.index());
      }
    }
    std::vector<double> paths(graph.node_count());
    std::vector<double> dependency(graph.node_count());
    paths[source.index()] = 1;
    for (const auto& [from, to] : steps) paths[to] += paths[from];
    for (const auto& [from, to] : std::views::reverse(steps)) {
      const double share = paths[from] / paths[to] * (1 + dependency[to]);
      dependency[from] += share;
      if (from != source.index()) result[from] += share / ((count - 1) * (count - 2));
    }
  }
  return result;
}

double total_difference(const std::vector<double>& a, const std::vector<double>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return std::abs(x - y); });
}

TEST_CASE("betweenness on contracted chains is exact") {
  const int seed = GENERATE(range(0, 120));
  CAPTURE(seed);
  const Graph graph = random_graph(seed);
  CHECK(total_difference(betweenness(graph), plain_betweenness(graph)) < 1e-10);
}

TEST_CASE("betweenness that is cut off resumes to the same bits") {
  const ScratchFolder folder;
  const Graph town = generate_town({17, 1});
  const BetweennessOptions options{.checkpoints = folder.path(), .checkpoint_interval = {}};
  CHECK_THROWS(betweenness(town, options, [](std::size_t done, std::size_t total) {
    if (done == total) throw std::runtime_error("cut off");
  }));
  std::atomic<int> passes = 0;
  CHECK(betweenness(town, options, [&](std::size_t, std::size_t) { ++passes; }) ==
        betweenness(town));
  CHECK(passes < 100);
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("sampled betweenness is near the exact one") {
  const Graph town = generate_town({10, 1});
  const std::vector<double> exact = betweenness(town);
  const double error = total_difference(betweenness(town, {.samples = 60}), exact) /
                       std::reduce(exact.begin(), exact.end());
  CHECK(error > 0);
  CHECK(error < 0.2);
}

}  // namespace
}  // namespace rulenav::testing
