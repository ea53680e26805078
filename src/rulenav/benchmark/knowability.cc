#include "rulenav/benchmark/knowability.h"

#include <queue>
#include <set>

#include "rulenav/rules/highway_code.h"
#include "rulenav/streets/point_grid.h"

namespace rulenav {
namespace {

/// The side of a square with the area of the smallest restriction's plate, at scale 1.
constexpr double kUsualPlate = 0.49;
/// That side must span this angle: 14 px in a panorama of 3000.
constexpr double kLeastDegrees = 1.7;
constexpr double kMostAskewDegrees = 65;
/// Above or below an eye at kEyeHeight.
constexpr double kSteepestDegrees = 40;
constexpr double kEyeHeight = 2.5;

/// In metres, for one who looks at it squarely.
double legible_range(const Sign& sign) {
  return kUsualPlate * sign.scale / (kLeastDegrees * kRadiansPerDegree);
}

}  // namespace

bool is_legible(const Sign& sign, const StreetPlan& plan, Vec2 eye) {
  const Vec2 position = plan.graph().plane().project(sign.position);
  const double distance = (eye - position).length();
  if (distance > legible_range(sign) || !plan.shows(sign.node)) return false;
  const double askew = angle_between(sign.facing, heading_of(eye - position));
  if (distance < 1.5 || askew > kMostAskewDegrees ||
      std::abs(sign.height - kEyeHeight) >
          distance * std::tan(kSteepestDegrees * kRadiansPerDegree)) {
    return false;
  }
  const double side = kUsualPlate * sign.scale * std::sqrt(std::cos(askew * kRadiansPerDegree));
  return side >= distance * kLeastDegrees * kRadiansPerDegree &&
         !plan.stretches_near(position, kBuildingLine).empty() && plan.in_plain_view(eye, position);
}

Knowability::Knowability(const StreetPlan& plan, const Rules& rules, const Catalogue& catalogue,
                         Traveller traveller, std::span<const Episode> episodes)
    : plan_(&plan),
      mask_(&rules.mask()),
      catalogue_(&catalogue),
      traveller_(traveller),
      is_start_(plan.graph().node_count()),
      reached_(plan.graph().link_count()) {
  const Graph& graph = plan.graph();
  std::vector<std::pair<NodeId, LinkId>> waiting;
  for (const Episode& episode : episodes) {
    is_start_[episode.start().index()] = true;
    waiting.emplace_back(episode.start(), LinkId());
  }
  while (!waiting.empty()) {
    const auto [node, arrival] = waiting.back();
    waiting.pop_back();
    const ExitSet forbidden = mask_->forbidden(node, arrival);
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const LinkId link = graph.exit_link(node, exit);
      if (forbidden[exit] || is_reached(link)) continue;
      reached_[link.index()] = true;
      waiting.emplace_back(graph.link(link).to, link);
    }
  }
}

std::vector<LinkId> Knowability::forbidden_by(Regulation regulation,
                                              const std::string& category) const {
  const Category& own = *catalogue_->find(category);
  if (!regulation.restricts(own, traveller_)) return {};
  if (category != regulation.category && regulation.extent == Extent::kTurn)
    regulation.links.clear();
  return regulation.spelled_out(plan_->graph(), own).links;
}

bool Knowability::tells_of(const Sign& sign, const Regulation& regulation) const {
  if (sign.category == regulation.category ||
      (regulation.extent == Extent::kStreet && is_one_way_arrow(sign.category)) ||
      (regulation.extent == Extent::kRoundabout && sign.category == kRoundaboutSign)) {
    return true;
  }
  if (!regulation.within.empty() ||
      catalogue_->find(sign.category)->closes_link == (regulation.extent == Extent::kTurn))
    return false;
  const std::vector<LinkId> told = forbidden_by(regulation, sign.category);
  return std::ranges::all_of(forbidden_by(regulation, regulation.category),
                             [&](LinkId link) { return std::ranges::contains(told, link); });
}

std::vector<LinkId> Knowability::ways_onto(LinkId next) const {
  const Graph& graph = plan_->graph();
  const NodeId node = graph.link(next).from;
  std::vector<LinkId> ways = graph.links_into(node);
  std::erase_if(ways, [&](LinkId way) {
    return !is_reached(way) || mask_->forbidden(node, way)[graph.exit_index(next)];
  });
  return ways;
}

bool Knowability::can_read(NodeId node, const Sign& sign, const Regulation& regulation) const {
  return is_legible(sign, plan_->seen_from(node), plan_->graph().position(node)) &&
         tells_of(sign, regulation);
}

std::vector<NodeId> Knowability::uninformed_at(const Regulation& regulation,
                                               std::span<const Sign> signs,
                                               const Hidden& hidden) const {
  const Graph& graph = plan_->graph();
  PointGrid<const Sign*> grid;
  double range = 0;
  for (const Sign& sign : signs) {
    grid.add(graph.plane().project(sign.position), &sign);
    range = std::max(range, legible_range(sign));
  }
  return uninformed_by(regulation, regulation.links, [&](NodeId node) {
    return std::ranges::any_of(grid.near(graph.position(node), range), [&](const Sign* sign) {
      return can_read(node, *sign, regulation) && !(hidden && hidden(node, *sign));
    });
  });
}

bool Knowability::is_uninformed_at(NodeId node, const Regulation& regulation,
                                   std::span<const Sign> signs) const {
  std::vector<LinkId> nearby = regulation.links;
  std::erase_if(nearby, [&](LinkId link) {
    return plan_->graph().link(link).from != node && plan_->graph().link(link).to != node;
  });
  const auto is_informed = [&](NodeId each) {
    return std::ranges::any_of(signs,
                               [&](const Sign& sign) { return can_read(each, sign, regulation); });
  };
  return std::ranges::contains(uninformed_by(regulation, nearby, is_informed), node);
}

std::vector<NodeId> Knowability::uninformed_by(const Regulation& regulation,
                                               std::span<const LinkId> links,
                                               const IsInformed& is_informed) const {
  const Graph& graph = plan_->graph();
  if (forbidden_by(regulation, regulation.category).empty()) return {};

  struct Step {
    double metres;
    NodeId meeting;  ///< Where this way first meets the regulation.
    LinkId link;

    auto operator<=>(const Step&) const = default;
  };
  std::priority_queue<Step, std::vector<Step>, std::greater<>> queue;
  std::set<NodeId> found;
  std::set<LinkId> own;
  for (const LinkId approach : regulation.approaches) {
    const NodeId node = graph.link(approach).to;
    if (is_reached(approach) && !is_informed(node)) queue.push({0, node, approach});
  }
  for (const LinkId closed : regulation.approach() ? std::span<const LinkId>() : links) {
    if (regulation.extent != Extent::kLink) own.insert(graph.reverse(closed));
    const NodeId node = graph.link(closed).from;
    if (is_informed(node)) continue;
    if (is_start_[node.index()]) found.insert(node);
    for (const LinkId link : graph.links_into(node)) {
      if (is_reached(link)) queue.push({0, node, link});
    }
  }
  for (std::set<std::pair<NodeId, LinkId>> settled; !queue.empty();) {
    auto [metres, meeting, link] = queue.top();
    queue.pop();
    const auto& [from, to, heading] = graph.link(link);
    if (own.contains(link)) {
      meeting = from;
      metres = 0;
    } else {
      metres += (graph.position(to) - graph.position(from)).length();
    }
    if (found.contains(meeting) || !settled.emplace(meeting, link).second) continue;
    if (metres <= kMemoryMetres && is_informed(from)) continue;
    if (metres > kMemoryMetres || is_start_[from.index()]) {
      found.insert(meeting);
      continue;
    }
    for (const LinkId way : ways_onto(link)) queue.push({metres, meeting, way});
  }
  return {found.begin(), found.end()};
}

}  // namespace rulenav
