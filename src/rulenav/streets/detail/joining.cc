// Junctions are joined as by SUMO's --junctions.join: the nearest first, up to a size.

#include "rulenav/streets/detail/joining.h"

namespace rulenav::streets {
namespace {

// In metres.
constexpr double kJoinWithin = 20;
/// The islands that part a roundabout's ways in and out are longer.
constexpr double kJoinRoundaboutWithin = 30;
/// The diagonal of an intersection's bounding box, or what it may add to a roundabout's.
constexpr double kLargestIntersection = 55;
/// Such as a slip road. A longer loop is a street.
constexpr double kLongestInnerRun = 45;

Street run_through(const Graph& graph, std::vector<NodeId> nodes) {
  Street run{.points = {graph.position(nodes.front())}, .metres = {0}};
  for (const auto [from, to] : nodes | std::views::pairwise) {
    const LinkId link = graph.find_link(from, to);
    run.links.push_back(link);
    run.kerbs.push_back(graph.roadway(link ? link : graph.find_link(to, from)).kerb());
    run.metres.push_back(run.length() + (graph.position(to) - run.points.back()).length());
    run.points.push_back(graph.position(to));
  }
  run.nodes = std::move(nodes);
  return run;
}

bool is_on_a_ring(const Graph& graph, const Street& run) {
  return std::ranges::any_of(std::array{run.links[0], graph.find_link(run.nodes[1], run.nodes[0])},
                             [&](LinkId link) { return link && graph.roadway(link).roundabout; });
}

struct Group {
  Vec2 low;
  Vec2 high;
  double ring = 0;  ///< The size of its roundabout, if it has one.

  double size() const { return (high - low).length(); }
  Group with(const Group& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y)},
            std::max(ring, other.ring)};
  }
};

}  // namespace

std::vector<Street> runs_of(const Graph& graph) {
  std::vector<Street> runs;
  std::vector<bool> passed(graph.node_count());
  const auto is_plain = [&](NodeId node) { return graph.neighbours(node).size() == 2; };
  // What the first pass leaves are rings that have no junction.
  for (const bool rings : {false, true}) {
    for (const NodeId start : graph.node_ids()) {
      if (is_plain(start) != rings || passed[start.index()]) continue;
      for (const NodeId next : graph.neighbours(start)) {
        if (is_plain(next) ? passed[next.index()] : next < start) continue;
        std::vector nodes{start, next};
        while (is_plain(nodes.back()) && nodes.back() != start) {
          passed[nodes.back().index()] = true;
          const auto around = graph.neighbours(nodes.back());
          nodes.push_back(around[around[0] == nodes[nodes.size() - 2] ? 1 : 0]);
        }
        runs.push_back(run_through(graph, std::move(nodes)));
      }
    }
  }
  return runs;
}

Street reversed(const Graph& graph, const Street& run) {
  return run_through(graph, {run.nodes.rbegin(), run.nodes.rend()});
}

std::vector<NodeId> join_junctions(const Graph& graph, std::span<const Street> runs) {
  std::vector<NodeId> leader(graph.node_count());
  std::unordered_map<NodeId, Group> groups;
  for (const NodeId node : graph.node_ids()) {
    if (graph.neighbours(node).size() <= 2) continue;
    leader[node.index()] = node;
    groups[node] = {graph.position(node), graph.position(node)};
  }
  const auto root = [&](NodeId node) {
    while (leader[node.index()] != node)
      node = leader[node.index()] = leader[leader[node.index()].index()];
    return node;
  };
  std::vector<const Street*> between;
  for (const Street& run : runs) {
    if (leader[run.nodes.front().index()] && leader[run.nodes.back().index()])
      between.push_back(&run);
  }
  std::ranges::stable_sort(between, {}, [&](const Street* run) {
    return std::pair(!is_on_a_ring(graph, *run), run->length());
  });

  std::vector<bool> on_a_ring(graph.node_count());
  for (const Street* run : between) {
    const std::size_t start = run->nodes.front().index();
    const std::size_t end = run->nodes.back().index();
    const NodeId one = root(NodeId(start));
    const NodeId other = root(NodeId(end));
    Group both = groups[one].with(groups[other]);
    if (is_on_a_ring(graph, *run)) {
      on_a_ring[start] = on_a_ring[end] = true;
      both.ring = std::max(both.size(), 1.0);
    } else if (run->length() >
                   (on_a_ring[start] || on_a_ring[end] ? kJoinRoundaboutWithin : kJoinWithin) ||
               both.size() > both.ring + kLargestIntersection ||
               (groups[one].ring > 0 && groups[other].ring > 0)) {
      continue;
    }
    leader[other.index()] = one;
    groups[one] = both;
  }
  for (NodeId& each : leader) each = each ? root(each) : each;
  return leader;
}

bool stays_within(const Graph& graph, const Street& run) {
  return run.length() <= kLongestInnerRun || run.links.size() == 1 || is_on_a_ring(graph, run);
}

}  // namespace rulenav::streets
