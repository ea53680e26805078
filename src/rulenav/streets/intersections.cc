#include "rulenav/streets/intersections.h"

#include "rulenav/streets/detail/joining.h"

namespace rulenav {
namespace {

// In metres.
/// A node so near to a junction is part of it: no one could tell which street it is in.
constexpr double kWithinAJunction = 4;
constexpr double kRoomForASign = 2;
constexpr double kNearestMouth = 2.5;
constexpr double kFarthestMouth = 15;
/// An arm's direction is taken over this length.
constexpr double kArmLength = 20;

// In degrees.
constexpr double kSameArm = 20;
/// A street at less of an angle runs beside another, or goes on from it.
constexpr double kLeastCrossing = 25;

/// A piece of carriageway that may lie across a street.
struct Carriageway {
  Vec2 start;
  Vec2 end;
  double kerb;

  bool crosses(Heading heading) const {
    return std::abs(angle_between(heading_of(end - start), heading) - 90) < 90 - kLeastCrossing;
  }
  /// How far a point is inside its kerb.
  double depth_of(Vec2 point) const {
    const Vec2 span = end - start;
    const double share = dot(point - start, span) / std::max(dot(span, span), 1e-9);
    return kerb - (point - start - std::clamp(share, 0.0, 1.0) * span).length();
  }
};

Heading direction_of(const Street& street) {
  const double from = std::min(kWithinAJunction, street.length() / 4);
  return heading_of(street.at(std::min(from + kArmLength, street.length())) - street.at(from));
}

}  // namespace

std::size_t Street::step_at(double distance) const {
  const auto next = std::upper_bound(metres.begin() + 1, metres.end() - 1, distance);
  return next - metres.begin() - 1;
}

Vec2 Street::at(double distance) const {
  const std::size_t step = step_at(distance);
  const double share = (distance - metres[step]) / std::max(metres[step + 1] - metres[step], 1e-9);
  return points[step] + share * (points[step + 1] - points[step]);
}

Heading Street::heading_at(double distance) const {
  constexpr double kEachWay = 4;
  distance = std::clamp(distance, 0.0, length());
  return heading_of(at(std::min(distance + kEachWay, length())) -
                    at(std::max(distance - kEachWay, 0.0)));
}

std::size_t Street::mouth_step() const {
  return from ? std::clamp(step_at(mouth + kRoomForASign), first, last) : first;
}

Intersections::Intersections(const Graph& graph)
    : of_node_(graph.node_count()), of_link_(graph.link_count()) {
  std::vector<Street> runs = streets::runs_of(graph);
  const std::vector<NodeId> leaders = streets::join_junctions(graph, runs);
  for (const NodeId node : graph.node_ids()) {
    const NodeId leader = leaders[node.index()];
    if (!leader) continue;
    if (!at(leader)) {
      of_node_[leader.index()] = IntersectionId(intersections_.size());
      intersections_.emplace_back();
    }
    of_node_[node.index()] = at(leader);
  }
  for (Street& run : runs) {
    run.from = at(run.nodes.front());
    run.to = at(run.nodes.back());
    if (run.from && run.from == run.to && streets::stays_within(graph, run)) {
      for (const NodeId node : run.nodes) of_node_[node.index()] = run.from;
    } else {
      add_street(std::move(run), graph);
    }
  }
  for (const NodeId node : graph.node_ids()) {
    if (at(node)) intersections_[at(node).index()].nodes.push_back(node);
  }

  std::vector<std::vector<StreetId>> leaving(intersections_.size());
  for (std::size_t i = 0; i < streets_.size(); ++i) {
    if (streets_[i].from) leaving[streets_[i].from.index()].emplace_back(i);
  }
  for (std::size_t i = 0; i < intersections_.size(); ++i) {
    Intersection& own = intersections_[i];
    for (const NodeId node : own.nodes) {
      own.centre =
          own.centre + (1.0 / static_cast<double>(own.nodes.size())) * graph.position(node);
      for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
        const LinkId link = graph.exit_link(node, exit);
        if (graph.roadway(link).roundabout && is_inner(link)) own.ring.push_back(link);
      }
    }
    find_mouths(graph, IntersectionId(i), leaving[i]);
    find_arms(own, leaving[i]);
  }
}

void Intersections::add_street(Street street, const Graph& graph) {
  const std::size_t steps = street.links.size();
  street.first = street.from ? street.step_at(kWithinAJunction) : 0;
  street.last = street.to ? street.step_at(street.length() - kWithinAJunction) : steps - 1;
  if (street.first > street.last) street.first = street.last = street.step_at(street.length() / 2);
  for (std::size_t i = 1; i < steps; ++i) {
    if (i <= street.first) of_node_[street.nodes[i].index()] = street.from;
    if (i > street.last) of_node_[street.nodes[i].index()] = street.to;
  }
  Street back = streets::reversed(graph, street);
  back.from = street.to;
  back.to = street.from;
  back.first = steps - 1 - street.last;
  back.last = steps - 1 - street.first;
  back.reverse = StreetId(streets_.size());
  street.reverse = StreetId(streets_.size() + 1);
  for (Street* each : {&street, &back}) {
    each->end_mouth = each->length();
    for (std::uint32_t step = 0; step < steps; ++step) {
      if (each->links[step])
        of_link_[each->links[step].index()] = {StreetId(streets_.size()), step};
    }
    streets_.push_back(std::move(*each));
  }
}

void Intersections::find_mouths(const Graph& graph, IntersectionId id,
                                std::span<const StreetId> leaving) {
  std::vector<Carriageway> all;
  for (const StreetId each : leaving) {
    const Street& street = streets_[each.index()];
    all.push_back(
        {street.points[0], street.at(std::min(kArmLength, street.length())), street.kerbs[0]});
  }
  for (const NodeId node : (*this)[id].nodes) {
    for (const LinkId link : graph.links_into(node)) {
      if (step_of(link).street) continue;
      all.push_back({graph.position(graph.link(link).from), graph.position(node),
                     graph.roadway(link).kerb()});
    }
  }
  for (std::size_t i = 0; i < leaving.size(); ++i) {
    Street& street = streets_[leaving[i].index()];
    const Heading heading = heading_of(all[i].end - all[i].start);
    const double farthest = std::min(kFarthestMouth, street.length() / (street.to ? 2 : 1));
    street.mouth = kNearestMouth;
    while (street.mouth < farthest) {
      double depth = 0;
      for (const Carriageway& other : all) {
        if (other.crosses(heading))
          depth = std::max(depth, other.depth_of(street.at(street.mouth)));
      }
      street.mouth += depth;
      if (depth <= 0.05) break;
    }
    street.mouth = std::min(street.mouth, farthest);
    streets_[street.reverse.index()].end_mouth = street.length() - street.mouth;
  }
}

void Intersections::find_arms(Intersection& intersection, std::span<const StreetId> leaving) {
  std::vector<Arm>& arms = intersection.arms;
  for (const StreetId id : leaving) {
    const Heading direction = direction_of((*this)[id]);
    auto arm = std::ranges::find_if(
        arms, [&](const Arm& each) { return angle_between(each.direction, direction) < kSameArm; });
    if (arm == arms.end()) arm = arms.insert(arm, {direction});
    arm->streets.push_back(id);
    arm->direction = arm->direction.turned(turn_between(arm->direction, direction) /
                                           static_cast<double>(arm->streets.size()));
    streets_[id.index()].arm = arm - arms.begin();
  }
}

bool Intersections::is_inner(LinkId link) const {
  const auto [id, step] = step_of(link);
  return !id || step < (*this)[id].first || step > (*this)[id].last;
}

const Street* Intersections::entering_by(LinkId link) const {
  const StreetId id = link ? step_of(link).street : StreetId();
  return id && (*this)[id].to && (*this)[id].way_in() == link ? &(*this)[id] : nullptr;
}

const Street* Intersections::leaving_by(LinkId link) const {
  const StreetId id = link ? step_of(link).street : StreetId();
  return id && (*this)[id].from && (*this)[id].way_out() == link ? &(*this)[id] : nullptr;
}

}  // namespace rulenav
