#include "rulenav/shield/mapped.h"

#include <utility>
#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

constexpr double kLeastDoubt = 0.05;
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

std::pair<NodeId, LinkId> MappedPlanner::arrival_of(const Situation& situation) const {
  if (situation.motion) {
    const LinkId taken = graph_->exit_link(node_, situation.motion->exit);
    return {graph_->link(taken).to, taken};
  }
  if (!situation.way_back) return {node_, arrival_};
  return {node_, graph_->reverse(graph_->exit_link(node_, *situation.way_back))};
}

ExitSet MappedPlanner::forbidden_by_map(const Situation& situation) const {
  if (map_rules_ == nullptr) return {};
  const auto [node, arrival] = arrival_of(situation);
  Trail trail = trail_;
  if (situation.motion) map_rules_->extend(trail, arrival);
  return map_rules_->signposted(node, arrival, trail);
}

void MappedPlanner::observe(const Situation& situation) {
  std::tie(node_, arrival_) = arrival_of(situation);
  has_stepped_ = false;
  if (situation.motion) certain_.extend(trail_, arrival_);
  if (arrival_ && !graph_->intersections().is_inner(arrival_)) entry_ = arrival_;
  certain_.limit_u_turns(*graph_, situation.u_turns);
  revise(situation);
}

void MappedPlanner::revise(const Situation& situation) {
  const Sighting& sighting = situation.sighting;
  ExitSet believed;
  for (ExitIndex exit = 0; sighting.streets && exit < sighting.risks.size(); ++exit)
    believed[exit] = sighting.risks[exit].refused;
  const ExitSet banned = situation.banned & ~note_bans_across(sighting);
  for (const auto& [way_in, exits] : {std::pair(LinkId(), situation.closed & ~believed),
                                      std::pair(arrival_, banned & ~believed)}) {
    if ((exits & ~certain_.signposted(node_, way_in, {})).none()) continue;
    certain_.forbid(node_, way_in, exits);
    plan_.clear();
  }
  if (!sighting.streets) return;
  if (sighting.streets != streets_ || generation_ != streets_->generation()) places_.clear();
  streets_ = sighting.streets;
  generation_ = streets_->generation();
  places_[node_] = situation.on_the_map;
  plan_.clear();
}

ExitSet MappedPlanner::note_bans_across(const Sighting& sighting) {
  const ExitSet exits = sighting.banned_across();
  const Street* street = exits.any() ? graph_->intersections().entering_by(entry_) : nullptr;
  if (street == nullptr) return {};
  if ((exits & ~certain_.signposted(node_, arrival_, trail_)).any()) plan_.clear();
  for (ExitIndex exit = 0; exit < graph_->exits(node_).size(); ++exit) {
    if (!exits[exit]) continue;
    certain_.forbid_across(*graph_, entry_, graph_->intersections()[street->to].nodes,
                           graph_->exit_link(node_, exit));
  }
  trail_.entry = entry_;
  return exits;
}

MoveMask MappedPlanner::mask_for(Heed heed) const {
  MoveMask mask = certain_;
  for (const auto& [node, on_the_map] : places_) {
    const auto& [place, exits] = on_the_map;
    if (place >= streets_->size() || streets_->place(place).exits.size() != exits.size()) continue;
    // By each way in, and then by none.
    for (ExitIndex entry = 0; entry <= exits.size(); ++entry) {
      const LinkId way_in =
          entry < exits.size() ? graph_->reverse(graph_->exit_link(node, entry)) : LinkId();
      const Stance stance{place, way_in ? std::optional(exits[entry]) : std::nullopt};
      const ExitSet waived =
          heed == Heed::kCheckedRefusals && node != node_ ? streets_->unchecked(stance) : ExitSet();
      const ExitSet refused = streets_->forbidden(stance) & ~waived;
      ExitSet avoided;
      for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
        avoided[exit] =
            refused[exits[exit]] ||
            (heed == Heed::kDoubts && streets_->risk(stance, exits[exit]) >= kLeastDoubt);
      }
      if (avoided.any()) mask.forbid(node, way_in, avoided);
    }
  }
  return mask;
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

bool MappedPlanner::plan(Heed heed) {
  const MoveMask mask = mask_for(heed);
  std::vector<NodeId> targets = targets_;
  if (closures_ == Closures::kStreet && blocked_ &&
      mask.forbidden(graph_->link(blocked_).from)[graph_->exit_index(blocked_)]) {
    std::ranges::reverse(targets);
  }
  targets.append_range(junctions_beyond(*graph_, blocked_));
  return std::ranges::any_of(targets, [&](NodeId target) {
    const LegalQuery query{
        .start = node_, .arrival = arrival_, .is_goal = is_node(target), .trail = trail_};
    auto path = shortest_legal_path(*graph_, mask, query);
    if (!path) return false;
    if (streets_) {
      auto safer = shortest_legal_path(*graph_, mask_for(Heed::kDoubts), query);
      if (safer && safer->size() <= path->size() + kMostMovesForDoubts) path = std::move(safer);
    }
    plan_.assign(path->rbegin(), path->rend());
    return true;
  });
}

DetourStep MappedPlanner::next() {
  if (std::exchange(has_stepped_, true)) plan_.clear();
  // Before it gives up, it looks again at the beliefs that trap it.
  if (plan_.empty() && !plan(Heed::kRefusals) && !(streets_ && plan(Heed::kCheckedRefusals)))
    return no_legal_way();
  if (plan_.empty()) return HandBack{};
  const LinkId link = plan_.back();
  plan_.pop_back();
  return Go{graph_->exit_index(link)};
}

}  // namespace rulenav
