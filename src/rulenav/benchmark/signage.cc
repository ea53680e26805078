#include "rulenav/benchmark/signage.h"

#include "rulenav/benchmark/knowability.h"
#include "rulenav/rules/turns.h"
#include "rulenav/streets/link_grid.h"

namespace rulenav {
namespace {

// How far a driver may misjudge a sign, in metres and degrees.
constexpr double kMisplaced = 0.8;
constexpr double kMisturned = 8;
/// Along the street, for a sign that might be for the intersection before it or the one after.
constexpr double kMisplacedTurn = 2.5;

constexpr double kLowerEdge = 2.2;
constexpr double kOverheadEdge = 5;
constexpr double kLongestArm = 20;
constexpr double kMostTurnedToItsReader = 18;

Heading heading_along(const Graph& graph, LinkId link) {
  const auto [id, step] = graph.intersections().step_of(link);
  if (!id) return graph.link(link).heading;
  const Street& street = graph.intersections()[id];
  return street.heading_at((street.metres[step] + street.metres[step + 1]) / 2);
}

/// On a pole if it is on the pavement, and else on an arm from the nearest one.
std::optional<Stand> stand_at(const StreetPlan& plan, Vec2 position, Heading facing) {
  if (is_on_pavement(plan, position)) return Stand{position, facing, kLowerEdge};
  if (plan.beyond_kerb(position) > 0) return std::nullopt;
  for (int metres = 1; metres <= kLongestArm; ++metres) {
    for (const double arm : {metres, -metres}) {
      if (is_on_pavement(plan, position + world_from_body({arm, 0}, facing.opposite())))
        return Stand{position, facing, kOverheadEdge, Mount::kOverhead, arm};
    }
  }
  return std::nullopt;
}

/// Right and ahead of a reader. Those at a kerb come first.
std::vector<Vec2> places_about(double kerb, Random& random) {
  std::vector<Vec2> places;
  for (const std::array asides : {std::array{kerb + 0.5, kerb + 1.3}, {1.5, 4.5}}) {
    std::vector<Vec2> some;
    for (int step = -9; step <= 10; ++step) {
      for (const double aside : asides)
        some.insert(some.end(), {{aside, 1.3 * step}, {-aside, 1.3 * step}});
    }
    random.shuffle(some);
    places.append_range(some);
  }
  return places;
}

}  // namespace

void put_at(Sign& sign, const Stand& stand, const Graph& graph) {
  constexpr double kHalfAPlate = 0.32;
  sign.position = stored_position(graph.plane(), stand.position);
  sign.facing = Heading(rounded(stand.facing.degrees(), 1));
  sign.height = rounded(stand.lower_edge + kHalfAPlate * sign.scale, 2);
  sign.mount = stand.mount;
  sign.arm = rounded(stand.arm, 2);
}

bool is_on_pavement(const StreetPlan& plan, Vec2 point) {
  const double metres = plan.beyond_kerb(point);
  return metres > 0.25 && metres < kPavement - 0.6;
}

bool Signage::is_clear(const Sign& sign) const {
  const Graph& graph = plan_.graph();
  const Category* category = catalogue_->find(sign.category);
  if (category == nullptr) return false;
  const Vec2 position = graph.plane().project(sign.position);
  Regulation meant = sign.regulation->spelled_out(graph, *category);
  if (category->closes_link) {
    meant.links.resize(1);
    if (BesideLink(graph, meant.links[0], position).overshoot() > 0) return false;
  }
  const StreetPlan view = plan_.seen_from(sign.node);
  const auto holds = [&](Vec2 shift, double turn) {
    const auto read = regulation_by(view, *category, position + world_from_body(shift, sign.facing),
                                    sign.facing.turned(turn), side_);
    return read && read->has_the_moves_of(meant);
  };
  const double along = approach_by(graph, meant.approach()) ? kMisplacedTurn : kMisplaced;
  return holds({}, 0) && holds({0, along}, 0) && holds({0, -along}, 0) &&
         holds({kMisplaced, 0}, 0) && holds({-kMisplaced, 0}, 0) && holds({}, kMisturned) &&
         holds({}, -kMisturned);
}

std::optional<Sign> Signage::plain_sign(Sign sign, NodeId reader, Random& random,
                                        const std::function<bool(Sign&)>& fits) const {
  const Graph& graph = plan_.graph();
  const Regulation& regulation = *sign.regulation;
  const Vec2 eye = graph.position(reader);
  const LinkId link =
      std::ranges::min(regulation.approach() ? regulation.approaches : regulation.links, {},
                       [&](LinkId each) { return BesideLink(graph, each, eye).distance(); });
  const Heading ahead = heading_along(graph, link);
  const StreetPlan view = plan_.seen_from(reader);
  const bool is_arrow = is_one_way_arrow(sign.category);
  sign.node = reader;
  sign.approach = graph.link(link).to == reader && regulation.approach() ? link : LinkId();
  sign.closes = regulation.approach() ? ExitSet() : exits_among(graph, reader, regulation.links);
  sign.scale = std::max(sign.scale, enlargement_at(link));

  for (const Vec2 place : places_about(graph.roadway(link).kerb(), random)) {
    const Vec2 position = eye + world_from_body(place, ahead);
    const Heading to_reader = heading_of(eye - position);
    Heading facing = is_arrow ? ahead.turned(place.x > 0 ? -90 : 90) : ahead.opposite();
    if (sign.category == kRoundaboutSign) facing = to_reader;
    if (angle_between(facing, to_reader) > 80) continue;
    facing = facing.turned(std::clamp(turn_between(facing, to_reader) / 3, -kMostTurnedToItsReader,
                                      kMostTurnedToItsReader));
    const std::optional<Stand> stand = stand_at(view, position, facing);
    if (!stand) continue;
    if (is_arrow) sign.category = arrow_for(facing, ahead.opposite());
    put_at(sign, *stand, graph);
    if ((!fits || fits(sign)) && is_legible(sign, view, eye) && is_clear(sign)) return sign;
  }
  return std::nullopt;
}

bool Signage::can_be_signed(const Regulation& regulation) const {
  const Graph& graph = plan_.graph();
  Random random(0, "plain signs");
  const auto shared = std::make_shared<Regulation>(regulation);
  const auto from = [&](NodeId reader, std::string_view category) {
    return plain_sign({.category = std::string(category), .regulation = shared}, reader, random)
        .has_value();
  };
  const auto from_an_end = [&](LinkId link, std::string_view category) {
    return from(graph.link(link).to, category) || from(graph.link(link).from, category);
  };
  const std::string arrow = arrow_for({}, {});
  switch (regulation.extent) {
    case Extent::kTurn:
      return std::ranges::all_of(regulation.approaches, [&](LinkId link) {
        return from_an_end(link, regulation.category);
      });
    case Extent::kLink:
      return from(regulation.node, regulation.category);
    case Extent::kStreet:
      return (from(regulation.node, regulation.category) || from(regulation.node, arrow)) &&
             from_an_end(regulation.links.back(), arrow);
    case Extent::kRoundabout:
      return from(regulation.node, kRoundaboutSign);
  }
  std::unreachable();
}

double Signage::enlargement_at(LinkId link) const {
  constexpr double kWidestForTheUsualSize = 13;
  return rounded(std::clamp(plan_.graph().roadway(link).width / kWidestForTheUsualSize, 1.0, 1.5),
                 2);
}

}  // namespace rulenav
