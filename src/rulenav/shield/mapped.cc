#include "rulenav/shield/mapped.h"

#include <utility>
#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

constexpr std::size_t kVisitsKept = 32;
constexpr double kBeyondDoubt = 0.9;
/// It makes so many more moves, at most, to keep clear of doubtful ones.
constexpr std::size_t kMostMovesForDoubts = 60;

/// Those that the link's street runs straight on to, past its first: a street without access
/// may have side streets. Where a graph has no roadways, a closure is of one link, as in the paper.
std::vector<NodeId> junctions_beyond(const Graph& graph, LinkId link) {
  constexpr std::size_t kMostJunctions = 8;
  constexpr double kWidestStraight = 45;
  const Intersections& all = graph.intersections();
  std::vector<NodeId> junctions;
  StreetId id = link && graph.has_roadways() ? all.step_of(link).street : StreetId();
  while (id && all[id].to && junctions.size() < kMostJunctions) {
    const std::vector<Arm>& arms = all[all[id].to].arms;
    const Heading ahead = arms[all[all[id].reverse].arm].direction.opposite();
    const auto turn = [&](const Arm& arm) { return angle_between(arm.direction, ahead); };
    const Arm& straightest = *std::ranges::min_element(arms, {}, turn);
    if (turn(straightest) > kWidestStraight) break;
    id = straightest.streets[0];
    junctions.push_back(all[id].nodes.back());
  }
  return junctions;
}

}  // namespace

MappedPlanner::Scope MappedPlanner::scope_of(const Situation& situation) const {
  if (situation.motion) {
    const LinkId taken = graph_->exit_link(node_, situation.motion->exit);
    return {graph_->link(taken).to, taken};
  }
  if (!situation.way_back) return {node_, arrival_};
  return {node_, graph_->reverse(graph_->exit_link(node_, *situation.way_back))};
}

ExitSet MappedPlanner::forbidden_by_map(const Situation& situation) const {
  if (map_rules_ == nullptr) return {};
  const auto [node, arrival] = scope_of(situation);
  Trail trail = trail_;
  if (situation.motion) map_rules_->extend(trail, arrival);
  return map_rules_->signposted(node, arrival, trail);
}

void MappedPlanner::observe(const Situation& situation) {
  std::tie(node_, arrival_) = scope_of(situation);
  has_stepped_ = false;
  if (situation.motion) known_.extend(trail_, arrival_);
  if (arrival_ && !graph_->intersections().is_inner(arrival_)) entry_ = arrival_;
  known_.limit_u_turns(*graph_, situation.u_turns);
  suspected_.limit_u_turns(*graph_, situation.u_turns);
  revise(situation);
}

void MappedPlanner::revise(const Situation& situation) {
  const std::vector<VisitBelief>& beliefs = situation.sighting.beliefs;
  const ExitSet believed =
      beliefs.empty() ? ExitSet() : beliefs.back().closed | beliefs.back().banned;
  const ExitSet banned = situation.banned & ~note_bans_across(situation.sighting);
  for (const auto& [approach, exits] :
       {std::pair(LinkId(), situation.closed), std::pair(arrival_, banned)}) {
    if ((exits & ~believed).none()) continue;
    Forbidden& forbidden = forbidden_[{node_, approach}];
    forbidden.surely |= exits & ~believed;
    update_masks({node_, approach}, forbidden);
  }
  if (beliefs.empty()) return;

  visits_.emplace_front(beliefs.back().visit, Scope{node_, arrival_});
  if (visits_.size() > kVisitsKept) visits_.pop_back();
  for (const VisitBelief& belief : beliefs) {
    const auto visit =
        std::ranges::find(visits_, belief.visit, &decltype(visits_)::value_type::first);
    if (visit == visits_.end()) continue;
    const auto [node, approach] = visit->second;
    believe({node, {}}, belief.closed | (approach ? ExitSet() : belief.banned), belief.risks);
    if (approach) believe({node, approach}, belief.banned, belief.risks);
  }
}

ExitSet MappedPlanner::note_bans_across(const Sighting& sighting) {
  const ExitSet exits = sighting.banned_across();
  const Street* street = exits.any() ? graph_->intersections().entering_by(entry_) : nullptr;
  if (street == nullptr) return {};
  if ((exits & ~known_.signposted(node_, arrival_, trail_)).any()) plan_.clear();
  for (ExitIndex exit = 0; exit < graph_->exits(node_).size(); ++exit) {
    if (!exits[exit]) continue;
    for (MoveMask* mask : {&known_, &suspected_})
      mask->forbid_across(*graph_, entry_, graph_->intersections()[street->to].nodes,
                          graph_->exit_link(node_, exit));
  }
  trail_.entry = entry_;
  return exits;
}

void MappedPlanner::believe(const Scope& scope, ExitSet exits, std::span<const ExitRisk> risks) {
  if (exits.none() && std::ranges::none_of(risks, &ExitRisk::doubtful) &&
      !forbidden_.contains(scope))
    return;
  Forbidden& forbidden = forbidden_[scope];
  // A belief that was dropped stays so until the robot is there to look.
  if (forbidden.checked && scope.first != node_) exits &= forbidden.believed;
  forbidden.believed = exits;
  for (ExitIndex exit = 0; exit < risks.size(); ++exit) {
    forbidden.unsure[exit] = exits[exit] && risks[exit].chance < kBeyondDoubt;
    forbidden.doubtful[exit] = risks[exit].doubtful;
  }
  update_masks(scope, forbidden);
}

void MappedPlanner::update_masks(const Scope& scope, const Forbidden& forbidden) {
  const auto [node, approach] = scope;
  const ExitSet by_map =
      map_rules_ != nullptr ? map_rules_->signposted(node, approach, {}) : ExitSet();
  for (MoveMask* mask : {&known_, &suspected_}) {
    const ExitSet before = mask->forbidden(node, approach);
    mask->lift(node, approach);
    mask->forbid(node, approach,
                 by_map | forbidden.surely | forbidden.believed |
                     (mask == &suspected_ ? forbidden.doubtful : ExitSet()));
    if (mask->forbidden(node, approach) != before) plan_.clear();
  }
}

void MappedPlanner::begin(ExitIndex blocked) {
  plan_.clear();
  targets_.clear();
  blocked_ = graph_->exit_link(node_, blocked);
  NodeId previous = node_;
  for (NodeId next = graph_->link(blocked_).to; next != node_;) {
    targets_.push_back(next);
    const auto neighbours = graph_->neighbours(next);
    if (neighbours.size() != 2) break;
    previous = std::exchange(next, neighbours[0] == previous ? neighbours[1] : neighbours[0]);
  }
}

bool MappedPlanner::plan() {
  std::vector<NodeId> targets = targets_;
  if (closures_ == Closures::kStreet && blocked_ &&
      known_.forbidden(graph_->link(blocked_).from)[graph_->exit_index(blocked_)]) {
    std::ranges::reverse(targets);
  }
  targets.append_range(junctions_beyond(*graph_, blocked_));
  return std::ranges::any_of(targets, [&](NodeId target) {
    const LegalQuery query{
        .start = node_, .arrival = arrival_, .is_goal = is_node(target), .trail = trail_};
    auto path = shortest_legal_path(*graph_, known_, query);
    if (!path) return false;
    if (!visits_.empty()) {
      auto safer = shortest_legal_path(*graph_, suspected_, query);
      if (safer && safer->size() <= path->size() + kMostMovesForDoubts) path = std::move(safer);
    }
    plan_.assign(path->rbegin(), path->rend());
    return true;
  });
}

bool MappedPlanner::drop_unsure_beliefs() {
  bool dropped = false;
  for (auto& [scope, forbidden] : forbidden_) {
    if (scope.first == node_ || forbidden.checked || forbidden.unsure.none()) continue;
    forbidden.believed &= ~forbidden.unsure;
    dropped = forbidden.checked = true;
    update_masks(scope, forbidden);
  }
  return dropped;
}

DetourStep MappedPlanner::next() {
  if (std::exchange(has_stepped_, true)) plan_.clear();
  if (plan_.empty() && !plan() && !(drop_unsure_beliefs() && plan())) return no_legal_way();
  if (plan_.empty()) return HandBack{};
  const LinkId link = plan_.back();
  plan_.pop_back();
  return Go{graph_->exit_index(link)};
}

}  // namespace rulenav
