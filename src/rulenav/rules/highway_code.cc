#include "rulenav/rules/highway_code.h"

#include <set>

#include "rulenav/rules/turns.h"

namespace rulenav {
namespace {

/// Degrees between a sign's face and the traffic that it is for.
constexpr double kMostAskew = 40;
// In metres.
constexpr double kFarthestFromKerb = 6;
constexpr double kAtTheMouth = 9;
constexpr double kFarthestBefore = 40;
constexpr double kFarthestBeyond = 12;
constexpr double kFarthestFromRoundabout = 40;
/// No part of an intersection is farther from all its streets' ends.
constexpr double kWithinIntersection = 30;

/// Of several readings, the one with the least misfit holds. It is in metres: from the kerb beyond
/// where signs usually are, and one for each ten degrees askew.
double misfit_of(double beyond_kerb, double askew) {
  constexpr double kUsualVerge = 2;
  return 3 * std::max(beyond_kerb - kUsualVerge, 0.0) + askew / 10;
}

struct Beside {
  StreetId street;
  double along;
  double misfit;
};

/// The street with the nearest kerb, of those whose traffic goes that way there.
std::optional<Beside> street_beside(const StreetPlan& plan, Vec2 position, Heading traffic) {
  const Intersections& all = plan.graph().intersections();
  std::optional<Beside> best;
  double least = std::numeric_limits<double>::infinity();
  for (const Stretch& stretch : plan.stretches_near(position, kKerbLine + kFarthestFromKerb)) {
    auto [id, step] = all.step_of(stretch.link);
    if (!id) continue;
    const double ahead = dot(position - all[id].points[step], stretch.direction);
    const double on_link = std::clamp(ahead, 0.0, all[id].metres[step + 1] - all[id].metres[step]);
    double along = all[id].metres[step] + on_link;
    double askew = angle_between(all[id].heading_at(along), traffic);
    if (askew > 90) {
      along = all[id].length() - along;
      askew = 180 - askew;
      id = all[id].reverse;
    }
    const double beyond = stretch.distance_to(position) - stretch.kerb;
    const double gap = beyond + 2 * std::abs(ahead - on_link) + askew / 20;
    if (askew > kMostAskew || beyond > kFarthestFromKerb || gap >= least) continue;
    least = gap;
    best = {id, along, misfit_of(beyond, askew)};
  }
  return best;
}

std::optional<Regulation> closure_by(const Graph& graph, const Category& category, Beside beside) {
  const Street& street = graph.intersections()[beside.street];
  const std::size_t step =
      street.from && beside.along <= street.mouth + kAtTheMouth
          ? street.mouth_step()
          : std::clamp(street.step_at(beside.along), street.mouth_step(), street.last);
  if (!street.links[step]) return std::nullopt;
  return Regulation::closure(graph, street.links[step], category.name);
}

/// For a sign over an intersection or beyond it. None if it is not in line with the arm.
std::optional<double> misfit_across(const Graph& graph, Approach approach, Vec2 position,
                                    Heading traffic) {
  const Intersections& all = graph.intersections();
  const std::vector<Arm>& arms = all[approach.intersection].arms;
  const Heading ahead = arms[approach.arm].direction.opposite();
  if (angle_between(ahead, traffic) > kMostAskew) return std::nullopt;
  double near_side = std::numeric_limits<double>::infinity();
  double far_side = -near_side;
  double beyond_kerb = near_side;
  for (const Arm& arm : arms) {
    const double turn = angle_between(arm.direction, ahead);
    for (const StreetId id : arm.streets) {
      const Street& street = all[id];
      // Of its mouth, from the sign.
      const Vec2 mouth = body_from_world(street.at(street.mouth) - position, ahead);
      if (&arm == &arms[approach.arm]) near_side = std::min(near_side, mouth.y);
      far_side = std::max(far_side, mouth.y + street.kerbs[0] * std::sin(turn * kRadiansPerDegree));
      if (&arm == &arms[approach.arm] || turn < kMostAskew)
        beyond_kerb = std::min(beyond_kerb, std::abs(mouth.x) - street.kerbs[0]);
    }
  }
  if (near_side > 0 || far_side < -kFarthestBeyond || beyond_kerb > kFarthestFromKerb)
    return std::nullopt;
  return std::max(-far_side, 0.0) + misfit_of(beyond_kerb, angle_between(ahead, traffic));
}

std::optional<Regulation> ban_at_node(const Graph& graph, const Category& category, LinkId way_in) {
  if (!way_in || !category.fits(manoeuvres_after(graph, way_in))) return std::nullopt;
  return Regulation::turn(graph, way_in, category.name).spelled_out(graph, category);
}

std::optional<Regulation> ban_by(const StreetPlan& plan, const Category& category, Vec2 position,
                                 Heading traffic) {
  const Graph& graph = plan.graph();
  const Intersections& all = graph.intersections();
  std::optional<Regulation> best;
  double least = std::numeric_limits<double>::infinity();
  const auto consider = [&](std::optional<Regulation> ban, double misfit) {
    if (!ban || misfit >= least) return;
    least = misfit;
    best = std::move(ban);
  };

  const std::optional<Beside> beside = street_beside(plan, position, traffic);
  const Street* street = beside ? &all[beside->street] : nullptr;
  if (beside && street->to && street->end_mouth - beside->along <= kFarthestBefore) {
    // Each way into a roundabout is a junction of its own.
    consider(all[street->to].is_roundabout()
                 ? ban_at_node(graph, category, street->links.back())
                 : turn_ban(graph, {street->to, all[street->reverse].arm}, category),
             std::max(street->end_mouth - beside->along, 0.0) + beside->misfit);
  }
  std::set<IntersectionId> nearby;
  for (const NodeId node : plan.nodes_near(position, kWithinIntersection)) {
    if (all.at(node)) nearby.insert(all.at(node));
  }
  for (const IntersectionId id : nearby) {
    for (std::size_t arm = 0; arm < all[id].arms.size(); ++arm) {
      if (const auto misfit = misfit_across(graph, {id, arm}, position, traffic))
        consider(turn_ban(graph, {id, arm}, category), *misfit);
    }
  }
  if (best || !beside || category.junction_only) return best;

  const std::size_t step = street->step_at(beside->along);
  const bool is_past_half = 2 * beside->along > street->metres[step] + street->metres[step + 1];
  const std::size_t nearest = step + (is_past_half ? 1 : 0);
  if (nearest == 0 || all.at(street->nodes[nearest])) return std::nullopt;
  return ban_at_node(graph, category, street->links[nearest - 1]);
}

std::optional<Regulation> roundabout_by(const StreetPlan& plan, Vec2 position, TrafficSide side) {
  const Graph& graph = plan.graph();
  const Intersections& all = graph.intersections();
  std::vector<NodeId> nodes = plan.nodes_near(position, kFarthestFromRoundabout);
  std::erase_if(nodes,
                [&](NodeId node) { return !all.at(node) || !all[all.at(node)].is_roundabout(); });
  if (nodes.empty()) return std::nullopt;
  const auto distance = [&](NodeId node) { return (graph.position(node) - position).length(); };
  return wrong_way_round(graph, all.at(std::ranges::min(nodes, {}, distance)), side);
}

}  // namespace

bool binds(const Category& category, Traveller traveller) {
  return category.restricts(traveller) ||
         (category.name == kRoundaboutSign && category.binds.contains(traveller));
}

std::optional<Regulation> regulation_by(const StreetPlan& plan, const Category& category,
                                        Vec2 position, Heading facing, TrafficSide side) {
  const Graph& graph = plan.graph();
  if (category.name == kRoundaboutSign) return roundabout_by(plan, position, side);
  if (category.closes_link) {
    return street_beside(plan, position, facing.opposite()).and_then([&](Beside beside) {
      return closure_by(graph, category, beside);
    });
  }
  if (is_one_way_arrow(category.name)) {
    return street_beside(plan, position, pointing_of(category, facing).opposite())
        .and_then([&](Beside beside) { return wrong_way_along(graph, beside.street); });
  }
  return ban_by(plan, category, position, facing.opposite());
}

std::vector<Regulation> apply_code(const StreetPlan& plan, std::span<const Sign> signs,
                                   const Catalogue& catalogue, Traveller traveller,
                                   TrafficSide side) {
  std::vector<Regulation> regulations;
  for (const Sign& sign : signs) {
    const Category& category = *catalogue.find(sign.category);
    if (!binds(category, traveller)) continue;
    if (auto regulation =
            regulation_by(plan.seen_from(sign.node), category,
                          plan.graph().plane().project(sign.position), sign.facing, side))
      regulations.push_back(*std::move(regulation));
  }
  return regulations;
}

std::optional<Regulation> wrong_way_along(const Graph& graph, StreetId id) {
  const Street& street = graph.intersections()[id];
  Regulation regulation{std::string(kWrongWay), Extent::kStreet};
  for (std::size_t step = street.mouth_step(); step <= street.last && street.links[step]; ++step)
    regulation.links.push_back(street.links[step]);
  if (regulation.links.empty()) return std::nullopt;
  regulation.node = graph.link(regulation.links.front()).from;
  return regulation;
}

Regulation wrong_way_round(const Graph& graph, IntersectionId roundabout, TrafficSide side) {
  const Intersection& own = graph.intersections()[roundabout];
  double area = 0;
  for (const LinkId link : own.ring) {
    area += cross(graph.position(graph.link(link).from) - own.centre,
                  graph.position(graph.link(link).to) - own.centre);
  }
  const bool runs_the_right_way = (area > 0) == (side == TrafficSide::kRight);
  Regulation regulation{std::string(kWrongWay), Extent::kRoundabout, graph.link(own.ring[0]).from};
  for (const LinkId link : own.ring) {
    if (const LinkId wrong = runs_the_right_way ? graph.reverse(link) : link)
      regulation.links.push_back(wrong);
  }
  return regulation;
}

}  // namespace rulenav
