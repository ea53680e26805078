#include "rulenav/streets/detail/layers.h"

#include <queue>
#include <set>

namespace rulenav::streets {
namespace {

// In metres.
constexpr double kViewRange = 190;
constexpr double kFarthestWayOn = 120;
/// The way on is at most this much longer than a straight line: a factor, and then metres.
constexpr double kRoundACorner = 1.42;
constexpr double kSlack = 12;

/// By node, up to kFarthestWayOn, along links either way.
std::unordered_map<NodeId, double> metres_from(const Graph& graph, NodeId start) {
  std::unordered_map<NodeId, double> metres;
  using Entry = std::pair<double, NodeId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (queue.emplace(0, start); !queue.empty();) {
    const auto [walked, node] = queue.top();
    queue.pop();
    if (walked > kFarthestWayOn || !metres.emplace(node, walked).second) continue;
    for (const NodeId next : graph.neighbours(node))
      queue.emplace(walked + (graph.position(next) - graph.position(node)).length(), next);
  }
  return metres;
}

bool lines_cross(const Stretch& one, const Stretch& other) {
  const auto parts = [](const Stretch& line, const Stretch& ends) {
    return cross(line.direction, ends.start - line.start) *
               cross(line.direction, ends.at(ends.length) - line.start) <
           -1e-3;
  };
  return parts(one, other) && parts(other, one);
}

}  // namespace

std::vector<LinkId> hidden_from(const StreetPlan& plan, NodeId node) {
  const Graph& graph = plan.graph();
  const Vec2 eye = graph.position(node);
  std::set<int> own;
  for (const LinkId link : graph.links_into(node)) own.insert(graph.roadway(link).layer);
  const auto layer_of = [&](const Stretch& each) { return graph.roadway(each.link).layer; };
  const std::unordered_map<NodeId, double> metres = metres_from(graph, node);
  const auto walk_to = [&](const Stretch& each) {
    const auto entry = metres.find(graph.link(each.link).from);
    return entry == metres.end() ? 1e9 : entry->second;
  };

  std::set<LinkId> hidden;
  std::vector<Stretch> ways_on;
  for (const Stretch& each : plan.stretches_near(eye, kViewRange)) {
    if (own.contains(layer_of(each))) continue;
    const double straight = (graph.position(graph.link(each.link).from) - eye).length();
    if (walk_to(each) > kRoundACorner * straight + kSlack) {
      hidden.insert(each.link);
    } else {
      ways_on.push_back(each);
    }
  }
  for (const Stretch& way : ways_on) {
    const Vec2 middle = way.at(way.length / 2);
    for (const Stretch& other : plan.stretches_near(middle, way.kerb + kBuildingLine)) {
      if (layer_of(other) == layer_of(way) || hidden.contains(other.link)) continue;
      const double further = walk_to(other) - walk_to(way);
      const bool is_apart = std::abs(further) > other.distance_to(middle) + 2 * kSlack;
      if (is_apart || lines_cross(way, other))
        hidden.insert(is_apart && further > 0 ? other.link : way.link);
    }
  }
  return {hidden.begin(), hidden.end()};
}

}  // namespace rulenav::streets
