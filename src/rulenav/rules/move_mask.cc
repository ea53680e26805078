#include "rulenav/rules/move_mask.h"

#include <set>
#include <utility>

namespace rulenav {
namespace {

std::vector<std::vector<LinkId>> runs_of(const Trail& trail) {
  std::vector<std::vector<LinkId>> runs;
  for (const auto run : std::views::split(trail.runs, LinkId())) {
    if (!run.empty()) runs.emplace_back(std::from_range, run);
  }
  return runs;
}

}  // namespace

bool has_come_by(const Trail& trail, std::span<const LinkId> earlier, LinkId last) {
  std::vector<LinkId> links(std::from_range, earlier);
  links.push_back(last);
  return std::ranges::contains(runs_of(trail), links);
}

void MoveMask::forbid(NodeId node, LinkId approach, ExitSet exits) {
  if (exits.none()) return;
  marked_[node.index()] = true;
  (approach ? banned_[approach] : closed_[node]) |= exits;
}

void MoveMask::lift(NodeId node, LinkId approach) {
  if (approach) {
    banned_.erase(approach);
  } else {
    closed_.erase(node);
  }
}

ExitSet MoveMask::look_up(NodeId node, LinkId arrival) const {
  ExitSet exits;
  if (!marked_[node.index()]) return exits;
  if (const auto entry = closed_.find(node); entry != closed_.end()) exits |= entry->second;
  if (const auto entry = banned_.find(arrival); entry != banned_.end()) exits |= entry->second;
  return exits;
}

ExitSet MoveMask::with_u_turn(LinkId arrival, ExitSet exits) const {
  if (u_turn_graph_ == nullptr || !arrival) return exits;
  const Graph& graph = *u_turn_graph_;
  const LinkId back = graph.reverse(arrival);
  if (back &&
      is_mid_block(graph.exits(graph.link(back).from).size(), graph.exit_index(back), exits))
    exits.set(graph.exit_index(back));
  return exits;
}

void MoveMask::forbid_after(const Graph& graph, std::vector<LinkId> links, ExitSet exits) {
  runs_[links].banned |= exits;
  for (; !links.empty(); links.pop_back()) runs_[links].way_back = graph.reverse(links.back());
}

void MoveMask::forbid_across(const Graph& graph, LinkId entry, std::span<const NodeId> nodes,
                             LinkId exit) {
  Crossing& crossing = crossings_[entry];
  for (const NodeId node : crossing.banned.empty() ? nodes : std::span<const NodeId>()) {
    for (ExitIndex each = 0; each < graph.exits(node).size(); ++each) {
      if (std::ranges::binary_search(nodes, graph.exits(node)[each].to))
        crossing.inner.push_back(graph.exit_link(node, each));
    }
  }
  const NodeId node = graph.link(exit).from;
  crossing.banned[node].set(graph.exit_index(exit));
  // For those who ask without a trail.
  if (node == graph.link(entry).to) forbid(node, entry, crossing.banned[node]);
}

void MoveMask::lift_across(const Graph& graph, LinkId entry) {
  crossings_.erase(entry);
  lift(graph.link(entry).to, entry);
}

void MoveMask::extend(Trail& trail, LinkId taken) const {
  if (!crossings_.empty()) {
    const auto crossing = crossings_.find(trail.entry);
    if (crossing == crossings_.end() || !std::ranges::binary_search(crossing->second.inner, taken))
      trail.entry = crossings_.contains(taken) ? taken : LinkId();
  }
  if (runs_.empty()) return;
  std::set<std::vector<LinkId>> runs;
  if (runs_.contains({taken})) runs.insert({taken});
  for (std::vector<LinkId>& run : runs_of(trail)) {
    // Turning back undoes the last link, but not the way by which the run began.
    if (const auto entry = runs_.find(run);
        entry != runs_.end() && run.size() > 1 && entry->second.way_back == taken)
      runs.emplace(run.begin(), run.end() - 1);
    run.push_back(taken);
    if (runs_.contains(run)) runs.insert(std::move(run));
  }
  trail.runs.clear();
  for (const std::vector<LinkId>& run : runs) {
    trail.runs.append_range(run);
    trail.runs.emplace_back();
  }
}

ExitSet MoveMask::signposted(NodeId node, LinkId arrival, const Trail& trail) const {
  ExitSet exits = look_up(node, arrival);
  if (trail.empty()) return exits;
  if (const auto crossing = crossings_.find(trail.entry); crossing != crossings_.end()) {
    const auto entry = crossing->second.banned.find(node);
    if (entry != crossing->second.banned.end()) exits |= entry->second;
  }
  return exits | by_runs(arrival, trail);
}

bool MoveMask::exposes(NodeId node, LinkId arrival, const Trail& trail) const {
  if (look_up(node, arrival).any()) return true;
  return !trail.empty() && (trail.entry == arrival || by_runs(arrival, trail).any());
}

ExitSet MoveMask::by_runs(LinkId arrival, const Trail& trail) const {
  ExitSet exits;
  for (const std::vector<LinkId>& run : runs_of(trail)) {
    const auto entry = runs_.find(run);
    if (entry != runs_.end() && run.back() == arrival) exits |= entry->second.banned;
  }
  return exits;
}

std::optional<std::vector<LinkId>> shortest_legal_path(const Graph& graph, const MoveMask& mask,
                                                       const LegalQuery& query) {
  if (query.is_goal(query.start)) return std::vector<LinkId>();
  // Marks are never reused, so a search costs only what it visits.
  thread_local std::vector<std::uint64_t> marks;
  thread_local std::uint64_t last_mark = 0;
  if (marks.size() < graph.link_count()) marks.resize(graph.link_count());
  const std::uint64_t mark = ++last_mark;

  struct Visit {
    LinkId link;
    std::size_t parent;
    int moves;
    Trail trail;
  };
  std::vector<Visit> queue{{query.arrival, 0, 0, query.trail}};
  // A link with a trail is another state of the search.
  std::set<std::pair<LinkId, Trail>> trails;
  for (std::size_t next = 0; next < queue.size() && queue[next].moves < query.max_moves; ++next) {
    const Visit visit = queue[next];
    const NodeId node = next == 0 ? query.start : graph.link(visit.link).to;
    const ExitSet forbidden = mask.forbidden(node, visit.link, visit.trail);
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const LinkId link = graph.exit_link(node, exit);
      if (forbidden[exit]) continue;
      Trail trail = visit.trail;
      mask.extend(trail, link);
      const bool fresh = trail.empty() ? std::exchange(marks[link.index()], mark) != mark
                                       : trails.emplace(link, trail).second;
      if (!fresh) continue;
      queue.push_back({link, next, visit.moves + 1, std::move(trail)});
      if (!query.is_goal(graph.link(link).to)) continue;

      std::vector<LinkId> path;
      for (std::size_t i = queue.size() - 1; i != 0; i = queue[i].parent)
        path.push_back(queue[i].link);
      std::ranges::reverse(path);
      return path;
    }
  }
  return std::nullopt;
}

}  // namespace rulenav
