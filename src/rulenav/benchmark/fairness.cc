#include "rulenav/benchmark/fairness.h"

#include <set>

#include "rulenav/rules/open_moves.h"

namespace rulenav {

std::vector<NodeId> ambiguities(const Benchmark& benchmark, const StreetPlan& plan,
                                const Rules& rules) {
  const Graph& graph = benchmark.graph;
  MoveMask by_the_code(graph);
  std::set<Move> too_many;
  for (const Regulation& read : apply_code(plan, rules.signs(), benchmark.catalogue,
                                           benchmark.traveller, benchmark.traffic_side)) {
    enforce(by_the_code, graph, read);
    too_many.insert_range(open_moves(graph, rules.mask(), read));
  }
  std::vector<NodeId> nodes;
  for (const auto& [regulation, signs] : regulations_of(rules.signs())) {
    const Category& category = *benchmark.catalogue.find(regulation->category);
    if (regulation->restricts(category, benchmark.traveller) &&
        !open_moves(graph, by_the_code, regulation->spelled_out(graph, category)).empty())
      nodes.push_back(regulation->node);
  }
  for (const Move move : too_many) nodes.push_back(graph.link(move.link).from);
  return nodes;
}

}  // namespace rulenav
