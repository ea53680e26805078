#include "rulenav/siting/detail/stands.h"

#include "rulenav/rules/turns.h"

namespace rulenav::siting {
namespace {

constexpr Range kFromKerb{0.3, 1.6};
// From the mouth of an arm, along it.
constexpr Range kAtCorner{0.5, 3.7};
constexpr Range kAtMouth{0.5, 8.2};
/// From a node in mid-block: for a sign that governs the way to it, and for one that closes the way
/// on.
constexpr Range kAboutNode{-7, 7};
constexpr Range kPastNode{2, 10};
constexpr Range kBarrierEdge{0.9, 1.2};
/// As shares of the way from the centre line to the kerb.
constexpr Range kBarrierAside{0.29, 0.63};
constexpr double kAskewDegrees = 15;
constexpr double kWidestStraightOn = 45;

std::vector<Stand> one_or_none(const std::optional<Stand>& stand) {
  return stand ? std::vector{*stand} : std::vector<Stand>();
}

/// None at a dead end, or where all ways on turn off.
NodeId straight_on(const Graph& graph, NodeId from, NodeId node) {
  const Heading ahead = heading_of(graph.position(node) - graph.position(from));
  double least = graph.neighbours(node).size() == 2 ? 180 : kWidestStraightOn;
  NodeId best;
  for (const NodeId next : graph.neighbours(node)) {
    const double turn =
        angle_between(ahead, heading_of(graph.position(next) - graph.position(node)));
    if (next == from || turn > least) continue;
    least = turn;
    best = next;
  }
  return best;
}

}  // namespace

Stands::Station Stands::station_on(const Street& street, double metres) {
  return {street.at(metres), street.heading_at(metres), street.kerbs[street.step_at(metres)]};
}

std::optional<Stands::Station> Stands::along(NodeId node, NodeId via, double metres,
                                             bool past_junctions) const {
  // Nodes may share a position, so that a ring of them has no length.
  constexpr int kMostLinks = 64;
  const Graph& graph = plan_.graph();
  for (int links = 1;; ++links) {
    const Vec2 span = graph.position(via) - graph.position(node);
    const NodeId next = straight_on(graph, node, via);
    if (metres > span.length() && graph.is_junction(via) && !past_junctions) return std::nullopt;
    if (metres <= span.length() || !next || links == kMostLinks) {
      const LinkId link = std::min(graph.find_link(node, via), graph.find_link(via, node));
      return Station{graph.position(node) + metres * unit_vector(heading_of(span)),
                     heading_of(span), graph.roadway(link).kerb()};
    }
    metres -= span.length();
    node = std::exchange(via, next);
  }
}

/// Most are nearly true.
double Stands::askew() const {
  return kAskewDegrees * (random_->uniform() + random_->uniform() - 1);
}

std::optional<Stand> Stands::at_kerb(const Station& station, double side) const {
  const Vec2 position = station.aside(side * (station.kerb + kFromKerb.draw(*random_)));
  if (!is_on_pavement(plan_, position)) return std::nullopt;
  return Stand{position, station.ahead.opposite().turned(askew()),
               style_->lower_edge.draw(*random_)};
}

std::vector<Stand> Stands::at_kerbs(const Station& station, double far_kerb,
                                    double both_kerbs) const {
  const double side = random_->chance(far_kerb) ? -near_side_ : near_side_;
  std::vector<Stand> stands = one_or_none(at_kerb(station, side));
  if (!stands.empty() && random_->chance(both_kerbs))
    stands.append_range(one_or_none(at_kerb(station, -side)));
  return stands;
}

std::vector<Stand> Stands::for_turn_at(const Station& station, bool may_hang) const {
  if (!may_hang || !random_->chance(style_->turn_overhead))
    return at_kerbs(station, style_->turn_far_kerb, style_->turn_both_kerbs);
  const double mast = near_side_ * (station.kerb + kFromKerb.draw(*random_));
  const double plate = near_side_ * random_->uniform(-0.5, station.kerb - 0.8);
  if (!is_on_pavement(plan_, station.aside(mast))) return {};
  // The arm lies in the plate's plane, so it cannot be far askew.
  return {{station.aside(plate), station.ahead.opposite().turned(askew() / 4),
           style_->overhead_edge.draw(*random_), Mount::kOverhead, mast - plate}};
}

std::vector<Stand> Stands::opposite(const Station& junction) const {
  const Vec2 body{random_->uniform(-4, 4), junction.kerb + kFromKerb.draw(*random_)};
  const Vec2 position = junction.point + world_from_body(body, junction.ahead);
  if (!is_on_pavement(plan_, position)) return {};
  return {{position, junction.ahead.opposite().turned(askew()), style_->lower_edge.draw(*random_)}};
}

std::vector<Stand> Stands::for_arm(const Street& street) const {
  const Intersections& all = plan_.graph().intersections();
  if (random_->chance(style_->turn_before)) {
    // The style's distances are from the middle of a crossroads of the usual width.
    const double metres = street.end_mouth + kKerbLine - style_->before.draw(*random_);
    if (metres < street.mouth) return {};
    return for_turn_at(station_on(street, metres), true);
  }
  const std::vector<Manoeuvre> moves =
      manoeuvres_from(plan_.graph(), {street.to, all[street.reverse].arm});
  const auto straight = std::ranges::find(moves, Manoeuvre::kStraight);
  if (straight == moves.end()) {
    return opposite({street.points.back(), street.heading_at(street.end_mouth),
                     street.length() - street.end_mouth});
  }
  const Street& on = all[random_->pick(all[street.to].arms[straight - moves.begin()].streets)];
  return for_turn_at(station_on(on, on.mouth + kAtMouth.draw(*random_)), true);
}

std::vector<Stand> Stands::for_roundabout(const Street& street) const {
  return at_kerbs(station_on(street, street.end_mouth - kAtMouth.draw(*random_)), 0,
                  style_->turn_both_kerbs);
}

std::vector<Stand> Stands::for_approach(LinkId approach) const {
  const Graph& graph = plan_.graph();
  const auto& [from, node, heading] = graph.link(approach);
  const bool junction = graph.is_junction(node);
  double widest = kKerbLine;
  for (const LinkId link : graph.links_into(node))
    widest = std::max(widest, graph.roadway(link).kerb());
  double metres = kAboutNode.draw(*random_);
  if (junction) {
    metres = random_->chance(style_->turn_before)
                 ? kKerbLine - widest - style_->before.draw(*random_)
                 : widest + kAtMouth.draw(*random_);
  }
  std::optional<Station> station;
  if (metres < 0) {
    station = along(node, from, -metres, false);
    if (station) station->ahead = station->ahead.opposite();
  } else if (const NodeId next = straight_on(graph, from, node)) {
    station = along(node, next, metres, true);
  } else {
    return opposite({graph.position(node), heading, widest});
  }
  return station ? for_turn_at(*station, junction) : std::vector<Stand>();
}

std::vector<Stand> Stands::for_closure(LinkId link, bool may_bar) const {
  const Graph& graph = plan_.graph();
  const auto [id, step] = graph.intersections().step_of(link);
  const Street* street = id ? &graph.intersections()[id] : nullptr;
  const bool at_mouth = street == nullptr || (street->from && step <= street->mouth_step());
  std::optional<Station> station;
  if (street == nullptr) {
    station = along(graph.link(link).from, graph.link(link).to, kKerbLine + kAtMouth.draw(*random_),
                    true);
  } else {
    // It stands by the link that it closes, so that no one is charged before reaching it.
    const double start = at_mouth ? street->mouth : street->metres[step];
    Range range = at_mouth ? kAtMouth : kPastNode;
    range.high =
        std::clamp(street->metres[step + 1] - start - (at_mouth ? 0.2 : 1), range.low, range.high);
    station = station_on(*street, start + range.draw(*random_));
  }
  if (!station) return {};
  if (may_bar && !at_mouth && random_->chance(style_->barrier)) {
    return {{station->aside(near_side_ * station->kerb * kBarrierAside.draw(*random_)),
             station->ahead.opposite().turned(askew()), kBarrierEdge.draw(*random_),
             Mount::kBarrier}};
  }
  return at_kerbs(*station, style_->closure_far_kerb, style_->closure_both_kerbs);
}

std::optional<Stand> Stands::corner(const Street& street) const {
  const Station station = station_on(street, street.mouth + kAtCorner.draw(*random_));
  const double side = random_->chance(0.5) ? 1 : -1;
  std::optional<Stand> stand = at_kerb(station, side);
  if (stand) stand->facing = stand->facing.turned(90 * side);
  return stand;
}

}  // namespace rulenav::siting
