#include "rulenav/streets/distances.h"

#include <array>

namespace rulenav {
namespace {

/// Lists the anchors that the nodes lie between, and makes the spots' ends index that list.
std::vector<Chains::Slot> gather_anchors(const Chains& chains, std::span<const NodeId> nodes,
                                         std::vector<Chains::Spot>& spots) {
  std::vector<Chains::Slot> anchors;
  for (const NodeId node : nodes) {
    spots.push_back(chains.spot(node));
    anchors.insert(anchors.end(), spots.back().ends.begin(), spots.back().ends.end());
  }
  std::ranges::sort(anchors);
  anchors.erase(std::ranges::unique(anchors).begin(), anchors.end());
  for (Chains::Spot& spot : spots) {
    for (Chains::Slot& end : spot.ends)
      end = std::ranges::lower_bound(anchors, end) - anchors.begin();
  }
  return anchors;
}

}  // namespace

Hops distance_between(const Graph& graph, NodeId a, NodeId b, NodeId removed) {
  if (a == removed || b == removed) return kUnreachable;
  if (a == b) return 0;
  // Searching from both ends finds out early when one of them is cut off. Marks are never reused,
  // so nothing needs clearing.
  thread_local std::vector<std::uint64_t> marks;
  thread_local std::uint64_t last_mark = 0;
  if (marks.size() < graph.node_count()) marks.resize(graph.node_count());
  const std::array<std::uint64_t, 2> mark{++last_mark, ++last_mark};
  std::array<std::vector<NodeId>, 2> fronts{{{a}, {b}}};
  marks[a.index()] = mark[0];
  marks[b.index()] = mark[1];

  std::vector<NodeId> next;
  for (Hops distance = 1; !fronts[0].empty() && !fronts[1].empty(); ++distance) {
    const std::size_t side = fronts[0].size() <= fronts[1].size() ? 0 : 1;
    next.clear();
    for (const NodeId node : fronts[side]) {
      for (const NodeId neighbour : graph.neighbours(node)) {
        std::uint64_t& seen = marks[neighbour.index()];
        if (seen == mark[1 - side]) return distance;
        if (seen == mark[side] || neighbour == removed) continue;
        seen = mark[side];
        next.push_back(neighbour);
      }
    }
    fronts[side].swap(next);
  }
  return kUnreachable;
}

DistanceTable::DistanceTable(const Chains& chains, std::span<const NodeId> rows,
                             std::span<const NodeId> columns) {
  thread_local AnchorSearch search;
  const auto targets = gather_anchors(chains, columns, columns_);
  for (const Chains::Slot source : gather_anchors(chains, rows, rows_)) {
    search.run(chains, source, targets);
    std::vector<Hops>& row = between_anchors_.emplace_back();
    for (const Chains::Slot target : targets) row.push_back(search.distance(target));
  }
}

Hops DistanceTable::operator()(std::size_t row, std::size_t column) const {
  const Chains::Spot& a = rows_[row];
  const Chains::Spot& b = columns_[column];
  if (a.chain == b.chain) return std::abs(a.hops[0] - b.hops[0]);
  Hops shortest = kUnreachable;
  for (const int i : {0, 1}) {
    for (const int j : {0, 1})
      shortest = std::min(shortest, a.hops[i] + between_anchors_[a.ends[i]][b.ends[j]] + b.hops[j]);
  }
  return shortest;
}

DistancesTo::DistancesTo(const Chains& chains, NodeId goal)
    : chains_(&chains),
      goal_(chains.spot(goal)),
      from_anchors_(chains.anchor_count(), kUnreachable) {
  thread_local AnchorSearch search;
  for (const int end : {0, 1}) {
    search.run(chains, goal_.ends[end]);
    for (const Chains::Slot anchor : search.settled())
      from_anchors_[anchor] =
          std::min(from_anchors_[anchor], search.distance(anchor) + goal_.hops[end]);
  }
}

Hops DistancesTo::from(NodeId node) const {
  const Chains::Spot& spot = chains_->spot(node);
  if (spot.chain == goal_.chain) return std::abs(spot.hops[0] - goal_.hops[0]);
  return std::min({kUnreachable, spot.hops[0] + from_anchors_[spot.ends[0]],
                   spot.hops[1] + from_anchors_[spot.ends[1]]});
}

std::vector<NodeId> nodes_near(const Graph& graph, std::span<const NodeId> centres, Hops radius) {
  std::vector<bool> seen(graph.node_count());
  std::vector<NodeId> found;
  const auto reach = [&](NodeId node) {
    if (!seen[node.index()]) found.push_back(node);
    seen[node.index()] = true;
  };
  std::ranges::for_each(centres, reach);
  for (std::size_t next = 0; radius > 0; --radius) {
    for (const std::size_t end = found.size(); next < end; ++next)
      std::ranges::for_each(graph.neighbours(found[next]), reach);
  }
  return found;
}

}  // namespace rulenav
