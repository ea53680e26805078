#include "rulenav/agents/teacher.h"

#include "rulenav/agents/follower.h"

namespace rulenav {

Teacher::Teacher(const Graph& graph, const MoveMask& mask, const Episode& episode, int max_moves)
    : graph_(&graph),
      mask_(&mask),
      route_(episode.route),
      max_moves_(max_moves),
      here_{episode.start()} {}

Teacher::Position Teacher::after(Position position, LinkId link) const {
  position.node = graph_->link(link).to;
  position.arrival = link;
  mask_->extend(position.trail, link);
  ++position.moves;
  return position;
}

bool Teacher::allows(const Position& position, NodeId next) const {
  const ExitIndex exit = graph_->exit_index(graph_->find_link(position.node, next));
  return !mask_->forbidden(position.node, position.arrival, position.trail)[exit];
}

std::optional<Teacher::Plan> Teacher::shortest_way(const Position& from,
                                                   const std::function<bool(NodeId)>& is_goal,
                                                   int most_moves) const {
  const auto links =
      shortest_legal_path(*graph_, *mask_,
                          {from.node, from.arrival, is_goal,
                           std::min(most_moves, max_moves_ - from.moves), from.trail});
  if (!links) return std::nullopt;
  Plan way;
  for (const LinkId link : *links) way.push_back(after(way.empty() ? from : way.back(), link));
  return way;
}

std::optional<Teacher::Plan> Teacher::way_back(const Position& from, int longest) const {
  for (std::size_t next = from.progress + 1; next < route_.size(); ++next) {
    std::optional<Plan> way = shortest_way(from, is_node(route_[next]), longest);
    if (!way || way->empty()) continue;
    Position& end = way->back();
    end.progress = next;
    if (next + 1 == route_.size()) return way;
    // One who comes from the wrong side may be unable to turn, and would go round for each node.
    const Position by_the_route{end.node, graph_->find_link(route_[next - 1], end.node)};
    if (!allows(end, route_[next + 1]) && allows(by_the_route, route_[next + 1])) continue;
    if (shortest_way(end, is_node(route_.back()), max_moves_)) return way;
  }
  return std::nullopt;
}

std::optional<Teacher::Plan> Teacher::along_the_route(int longest_detour) const {
  Plan whole;
  for (Position at = here_; at.progress + 1 < route_.size() || at.node != route_.back();
       at = whole.back()) {
    // It has walked on past the goal.
    if (at.progress + 1 == route_.size()) --at.progress;
    const NodeId next = route_[at.progress + 1];
    if (at.node == route_[at.progress] && allows(at, next)) {
      if (at.moves >= max_moves_) return std::nullopt;
      ++whole.emplace_back(after(at, graph_->find_link(at.node, next))).progress;
    } else if (const auto way = way_back(at, longest_detour)) {
      whole.insert(whole.end(), way->begin(), way->end());
    } else {
      return std::nullopt;
    }
  }
  return whole;
}

Teacher::Plan Teacher::plan() const {
  const NodeId goal = route_.back();
  std::optional<Plan> direct = shortest_way(here_, is_node(goal), max_moves_);
  if (!direct) {
    const auto is_beside_goal = [&](NodeId node) {
      return std::ranges::contains(graph_->neighbours(goal), node);
    };
    return shortest_way(here_, is_beside_goal, max_moves_).value_or(Plan());
  }
  // A shorter limit makes a detour rejoin the route sooner, and leave out what lies behind that.
  for (const int longest_detour : {150, 90, 70, 55, 40}) {
    if (std::optional<Plan> whole = along_the_route(longest_detour)) return *std::move(whole);
  }
  if (!direct->empty()) direct->back().progress = route_.size() - 1;
  return *std::move(direct);
}

void Teacher::catch_up(std::span<const NodeId> path) {
  for (const NodeId node : path.subspan(here_.moves + 1)) {
    if (plan_ && !plan_->empty() && plan_->front().node == node) {
      here_ = plan_->front();
      plan_->pop_front();
      continue;
    }
    plan_.reset();
    // One who walks the route the wrong way has not got any further along it.
    for (std::size_t i = here_.progress + 1; i < route_.size(); ++i) {
      if (route_[i] != node || (i > here_.progress + 1 && route_[i - 1] != here_.node)) continue;
      here_.progress = i;
      break;
    }
    here_ = after(here_, graph_->find_link(here_.node, node));
  }
  if (!plan_) plan_ = plan();
}

std::vector<NodeId> Teacher::way_on(std::span<const NodeId> path) {
  catch_up(path);
  return {std::from_range, plan_.value() | std::views::transform(&Position::node)};
}

Action Teacher::action(std::span<const NodeId> path, const State& state, Dialect dialect) {
  catch_up(path);
  const Plan& way = plan_.value();
  return way.empty() ? Action::kStop : action_towards(*graph_, dialect, state, way.front().arrival);
}

std::vector<NodeId> legal_reference_route(const Graph& graph, const MoveMask& mask,
                                          const Episode& episode, int max_moves) {
  std::vector<NodeId> route{episode.start()};
  route.append_range(Teacher(graph, mask, episode, max_moves).way_on(route));
  return route;
}

}  // namespace rulenav
