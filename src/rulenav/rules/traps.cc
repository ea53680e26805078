#include "rulenav/rules/traps.h"

#include <set>

namespace rulenav {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

void sort_uniquely(auto& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace

Traps::Traps(const Graph& graph, const MoveMask& mask) : graph_(&graph), mask_(&mask) {
  for (std::size_t i = 0; i < graph.link_count(); ++i)
    mask.extend(states_.emplace_back(LinkId(i), Trail()).second, LinkId(i));
  // It grows as states with trails are found.
  for (std::size_t i = 0; i < states_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    first_next_.push_back(next_.size());
    const auto [arrival, trail] = states_[i];
    const NodeId node = graph.link(arrival).to;
    const ExitSet forbidden = mask.forbidden(node, arrival, trail);
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      if (!forbidden[exit]) next_.push_back(index_of(graph.exit_link(node, exit), trail));
    }
  }
  first_next_.push_back(next_.size());
  find_parts();

  std::vector<std::size_t> sizes(member_of_.size());
  for (Index state = 0; state < states_.size(); ++state) {
    const Index part = part_of_[state];
    if (++sizes[part] > sizes[main_]) main_ = part;
    ends_.emplace_back(graph.link(states_[state].first).to, part);
    for (Index edge = first_next_[state]; edge < first_next_[state + 1]; ++edge) {
      if (part_of_[next_[edge]] != part) leads_.emplace_back(part, part_of_[next_[edge]]);
    }
  }
  sort_uniquely(leads_);
  sort_uniquely(ends_);
}

Traps::Index Traps::index_of(LinkId link, Trail trail) {
  mask_->extend(trail, link);
  if (trail == states_[link.index()].second) return link.index();
  const auto [entry, is_new] = with_trails_.try_emplace({link, std::move(trail)}, states_.size());
  if (is_new) states_.push_back(entry->first);
  return entry->second;
}

/// Tarjan's algorithm, with a stack of its own, since a street may be longer than the machine's.
void Traps::find_parts() {
  part_of_.assign(states_.size(), kNone);
  std::vector<Index> order(states_.size(), kNone);
  std::vector<Index> lowest(states_.size());
  std::vector<Index> next_edge = first_next_;
  std::vector<Index> path;
  std::vector<Index> open;
  Index visited = 0;
  const auto visit = [&](Index state) {
    order[state] = lowest[state] = visited++;
    path.push_back(state);
    open.push_back(state);
  };
  for (Index root = 0; root < states_.size(); ++root) {
    if (order[root] == kNone) visit(root);
    while (!path.empty()) {
      const Index state = path.back();
      if (next_edge[state] < first_next_[state + 1]) {
        const Index next = next_[next_edge[state]++];
        if (order[next] == kNone) {
          visit(next);
        } else if (part_of_[next] == kNone) {
          lowest[state] = std::min(lowest[state], order[next]);
        }
        continue;
      }
      path.pop_back();
      if (!path.empty()) lowest[path.back()] = std::min(lowest[path.back()], lowest[state]);
      if (lowest[state] != order[state]) continue;
      for (; part_of_[state] == kNone; open.pop_back()) part_of_[open.back()] = member_of_.size();
      member_of_.push_back(state);
    }
  }
}

std::vector<Traps::Index> Traps::sinks_from(std::vector<Index> parts) const {
  std::vector<Index> sinks;
  for (std::set<Index> seen; !parts.empty();) {
    const Index part = parts.back();
    parts.pop_back();
    if (!seen.insert(part).second) continue;
    const auto onwards =
        std::ranges::equal_range(leads_, part, {}, &std::pair<Index, Index>::first);
    if (onwards.empty()) sinks.push_back(part);
    for (const auto& lead : onwards) parts.push_back(lead.second);
  }
  return sinks;
}

std::vector<Traps::State> Traps::between(NodeId start, NodeId goal) const {
  std::vector<Index> parts;
  const ExitSet forbidden = mask_->forbidden(start);
  for (ExitIndex exit = 0; exit < graph_->exits(start).size(); ++exit) {
    if (!forbidden[exit]) parts.push_back(part_of_[graph_->exit_link(start, exit).index()]);
  }
  std::vector<State> traps;
  for (const Index sink : sinks_from(std::move(parts))) {
    if (!std::ranges::binary_search(ends_, std::pair(goal, sink)))
      traps.push_back(states_[member_of_[sink]]);
  }
  return traps;
}

std::vector<Traps::State> Traps::off_the_main_part() const {
  std::vector<State> traps;
  if (states_.empty()) return traps;
  for (const Index sink : sinks_from({main_})) {
    if (sink != main_) traps.push_back(states_[member_of_[sink]]);
  }
  return traps;
}

bool Traps::is_in_main_part(NodeId node) const {
  std::vector<LinkId> ways = graph_->links_into(node);
  std::erase_if(ways, [&](LinkId link) { return mask_->is_closed(*graph_, link); });
  return !ways.empty() &&
         std::ranges::all_of(ways, [&](LinkId link) { return part_of_[link.index()] == main_; });
}

}  // namespace rulenav
