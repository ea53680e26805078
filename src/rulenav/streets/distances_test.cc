#include "rulenav/streets/distances.h"

#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("distances equal those of a plain search") {
  const int seed = GENERATE(range(0, 150));
  CAPTURE(seed);
  const Graph graph = random_graph(seed);
  const Chains chains(graph);
  const auto all = std::ranges::to<std::vector>(graph.node_ids());
  Random random(seed, "test");
  const std::vector rows{random.pick(all), random.pick(all), random.pick(all)};
  const DistanceTable table(chains, rows, all);
  const NodeId removed = random.pick(all);

  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<int> from_table;
    std::vector<int> without_one;
    for (const NodeId end : all) {
      from_table.push_back(table(row, end.index()));
      without_one.push_back(distance_between(graph, rows[row], end, removed));
    }
    CHECK(from_table == plain_distances(graph, rows[row]));
    CHECK(without_one == plain_distances(graph, rows[row], removed));
  }
}

}  // namespace
}  // namespace rulenav::testing
