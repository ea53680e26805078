#include "rulenav/rules/open_moves.h"

#include <set>

#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

/// The links by which one who comes by `approach` can leave the regulation's nodes.
std::set<LinkId> ways_out(const Graph& graph, const MoveMask& mask, const Regulation& regulation,
                          LinkId approach) {
  struct State {
    LinkId arrival;
    Trail trail;
    bool has_turned = false;

    auto operator<=>(const State&) const = default;
  };
  State start{approach};
  for (const LinkId link : regulation.after) mask.extend(start.trail, link);
  mask.extend(start.trail, approach);

  std::set<LinkId> found;
  std::set seen{start};
  for (std::vector waiting{start}; !waiting.empty();) {
    const State state = std::move(waiting.back());
    waiting.pop_back();
    const NodeId node = graph.link(state.arrival).to;
    const ExitSet allowed = ~mask.signposted(node, state.arrival, state.trail);
    for (const LinkId link : links_of(graph, node, allowed)) {
      State next{link, state.trail, state.has_turned};
      // A U-turn is made once, at a junction, and leads back the way that one came.
      if (link == graph.reverse(state.arrival)) {
        if (state.has_turned || (!regulation.within.empty() && !graph.is_junction(node))) continue;
        next.has_turned = true;
      }
      if (std::ranges::binary_search(regulation.within, graph.link(link).to)) {
        mask.extend(next.trail, link);
        if (seen.insert(next).second) waiting.push_back(std::move(next));
      } else if (!next.has_turned || link == graph.reverse(approach)) {
        found.insert(link);
      }
    }
  }
  return found;
}

}  // namespace

bool is_shut(const Graph& graph, const MoveMask& mask, LinkId link) {
  if (mask.is_closed(graph, link)) return true;
  const auto [id, step] = graph.intersections().step_of(link);
  if (!id) return false;
  const Street& street = graph.intersections()[id];
  for (std::size_t next = step + 1; street.from && next <= street.mouth_step(); ++next) {
    if (street.links[next] && mask.is_closed(graph, street.links[next])) return true;
  }
  return false;
}

std::vector<Move> open_moves(const Graph& graph, const MoveMask& mask,
                             const Regulation& regulation) {
  std::vector<Move> moves;
  if (regulation.extent != Extent::kTurn) {
    for (const LinkId link : regulation.links) {
      if (!mask.is_closed(graph, link)) moves.push_back({{}, link});
    }
  }
  for (const LinkId approach : regulation.approaches) {
    if (mask.is_closed(graph, approach)) continue;
    const std::set<LinkId> open = ways_out(graph, mask, regulation, approach);
    for (const LinkId link : regulation.links) {
      if (open.contains(link) && !is_shut(graph, mask, link)) moves.push_back({approach, link});
    }
  }
  return moves;
}

}  // namespace rulenav
