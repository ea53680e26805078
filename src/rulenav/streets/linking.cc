#include "rulenav/streets/linking.h"

#include "rulenav/streets/street_plan.h"

namespace rulenav {
namespace {

NodeList thinned(const Graph& places, double spacing) {
  const StreetPlan plan(places);
  std::vector<bool> crowded(places.node_count());
  NodeList kept;
  for (const NodeId node : places.node_ids()) {
    if (crowded[node.index()]) continue;
    kept.add(places.nodes()[node]);
    for (const NodeId near : plan.nodes_near(places.position(node), spacing))
      crowded[near.index()] = true;
  }
  return kept;
}

}  // namespace

Graph link_places(NodeList places, const LinkingOptions& options) {
  const Graph spaced(thinned(Graph(std::move(places), {}), options.min_spacing), {});
  const StreetPlan plan(spaced);
  const auto apart = [&](NodeId a, NodeId b) {
    return (spaced.position(a) - spaced.position(b)).length();
  };
  GraphBuilder builder(spaced.nodes());
  for (const NodeId from : spaced.node_ids()) {
    std::vector<NodeId> near = plan.nodes_near(spaced.position(from), options.max_link);
    std::ranges::sort(near);
    for (const NodeId to : near) {
      const auto between = [&](NodeId third) {
        return std::max(apart(from, third), apart(third, to)) < apart(from, to);
      };
      if (std::ranges::none_of(near, between)) builder.connect(from, to);
    }
  }
  return std::move(builder).build();
}

std::vector<std::size_t> part_sizes(const Graph& graph) {
  std::vector<bool> seen(graph.node_count());
  std::vector<std::size_t> sizes;
  for (const NodeId first : graph.node_ids()) {
    if (seen[first.index()]) continue;
    seen[first.index()] = true;
    std::vector part{first};
    for (std::size_t i = 0; i < part.size(); ++i) {
      for (const NodeId next : graph.neighbours(part[i])) {
        if (!seen[next.index()]) part.push_back(next);
        seen[next.index()] = true;
      }
    }
    sizes.push_back(part.size());
  }
  std::ranges::sort(sizes, std::greater());
  return sizes;
}

}  // namespace rulenav
