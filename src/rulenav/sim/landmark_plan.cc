#include "rulenav/sim/landmark_plan.h"

namespace rulenav {
namespace {

/// A map puts a signal at its junction, or at a stop line before it.
constexpr double kSignalToJunction = 25;
constexpr double kSignalToStreet = 12;
constexpr double kPlaceToStreet = 60;
/// A park's point is its middle.
constexpr double kParkToStreet = 120;
/// A place this near to a second street, or as near as to its first, shows itself there too.
constexpr double kCornerReach = 28;
constexpr double kFromKerb = kPavement - 0.15;
constexpr int kStoreys = 3;
constexpr int kFarthestShift = 16;

double width_for(const Poi& poi) {
  const auto characters =
      std::ranges::count_if(poi.name, [](unsigned char c) { return (c & 0xC0U) != 0x80U; });
  const double needed = 1 + 0.3 * static_cast<double>(characters);
  const double least = poi_look(poi.kind) == PoiLook::kShop ? 4 : 6;
  return std::clamp(needed, least, 7.0);
}

bool overlap(const Frontage& a, const Frontage& b) {
  const Vec2 apart = b.centre - a.centre;
  return a.storey == b.storey && dot(a.normal, b.normal) > 0.5 &&
         std::abs(dot(apart, a.normal)) < 4 &&
         std::abs(cross(apart, a.normal)) < (a.width + b.width) / 2 + 0.3;
}

}  // namespace

LandmarkPlan::LandmarkPlan(const Graph& graph, std::vector<Poi> pois)
    : streets_(graph), pois_(std::move(pois)), has_light_(graph.node_count()) {
  // Those with a look of their own need the ground floor, so they choose first.
  std::ranges::sort(pois_, {}, [](const Poi& poi) {
    return std::tuple(poi_look(poi.kind) == PoiLook::kShop, poi.location.lat, poi.location.lng,
                      std::string_view(poi.name), std::string_view(poi.kind));
  });
  for (const Poi& poi : pois_) {
    const Vec2 point = graph.plane().project(poi.location);
    if (poi_look(poi.kind) == PoiLook::kTrafficLight ? place_light(point)
                                                     : place_frontages(poi, point))
      ++placed_;
  }
}

bool LandmarkPlan::place_light(Vec2 point) {
  const Graph& graph = streets_.graph();
  std::vector<NodeId> nodes = streets_.nodes_near(point, kSignalToJunction);
  const auto distance = [&](NodeId node) { return (graph.position(node) - point).length(); };
  std::erase_if(nodes, [&](NodeId node) {
    return !graph.is_junction(node) && distance(node) > kSignalToStreet;
  });
  if (nodes.empty()) return false;
  const NodeId node = std::ranges::min(
      nodes, {}, [&](NodeId each) { return std::pair(!graph.is_junction(each), distance(each)); });
  if (!has_light(node)) lights_.add(graph.position(node), node);
  has_light_[node.index()] = true;
  return true;
}

bool LandmarkPlan::place_frontages(const Poi& poi, Vec2 point) {
  std::vector<Stretch> near = streets_.stretches_near(
      point, poi_look(poi.kind) == PoiLook::kPark ? kParkToStreet : kPlaceToStreet);
  std::erase_if(near,
                [&](const Stretch& each) { return streets_.graph().roadway(each.link).layer < 0; });
  std::ranges::sort(
      near, {}, [&](const Stretch& each) { return std::pair(each.distance_to(point), each.key); });
  std::vector<Vec2> normals;
  for (const Stretch& street : near) {
    const double nearest = near.front().distance_to(point);
    if (street.distance_to(point) > std::max(kCornerReach, 1.5 * nearest)) break;
    const Vec2 aside = right_of(street.direction);
    const Vec2 normal = dot(point - street.start, aside) > 0 ? -1 * aside : aside;
    // What stands on the pavement is in one street alone, and has one side.
    const bool on_pavement = poi.name.empty() || poi_look(poi.kind) == PoiLook::kBikeRental;
    if (!normals.empty() && on_pavement && poi_look(poi.kind) != PoiLook::kPark &&
        street.distance_to(point) > 2 * nearest)
      break;
    if (std::ranges::any_of(normals,
                            [&](Vec2 other) { return std::abs(dot(other, normal)) > 0.7; }))
      continue;
    if (const std::optional<Frontage> frontage = room_on(street, poi, point)) {
      frontages_.add(frontage->centre, *frontage);
      normals.push_back(normal);
    }
  }
  return !normals.empty();
}

std::optional<Frontage> LandmarkPlan::room_on(const Stretch& street, const Poi& poi,
                                              Vec2 point) const {
  const double along = dot(point - street.start, street.direction);
  // The street must run past it, not merely point at it.
  if (along < -kBuildingLine || along > street.length + kBuildingLine) return std::nullopt;
  const Vec2 aside = right_of(street.direction);
  const Vec2 normal = dot(point - street.start, aside) > 0 ? -1 * aside : aside;
  const Vec2 wanted = street.at(along) - (street.kerb + kFromKerb) * normal;
  const NodeId node = streets_.graph().link(street.link).from;
  const std::vector<Stretch> streets =
      streets_.seen_from(node).stretches_near(wanted, kFarthestShift + 12);
  const std::vector<Frontage> others = frontages_.near(wanted, kFarthestShift + 10);
  const int storeys = poi_look(poi.kind) == PoiLook::kShop ? kStoreys : 1;
  std::optional<Frontage> best;
  double least_cost = 1e9;
  for (int shift = -kFarthestShift; shift <= kFarthestShift; ++shift) {
    Frontage trial{&poi, wanted + shift * street.direction, normal, width_for(poi), 0, node};
    const auto is_clear = [&](double side) {
      const Vec2 end = trial.centre + side * trial.width / 2 * street.direction;
      return beyond_kerb(streets, end) > kFromKerb - 0.5;
    };
    if (!is_clear(-1) || !is_clear(1)) continue;
    // Where the street bends away, the board would be within a building.
    if (beyond_kerb(streets, trial.centre) > kPavement) continue;
    for (; trial.storey < storeys; ++trial.storey) {
      const double cost = std::abs(shift) + 3.5 * trial.storey;
      if (cost < least_cost &&
          std::ranges::none_of(
              others, [&](const Frontage& each) { return overlap(trial, each); })) {
        least_cost = cost;
        best = trial;
      }
    }
  }
  return best;
}

std::vector<Frontage> LandmarkPlan::frontages_in_view(NodeId node) const {
  const Vec2 eye = streets_.graph().position(node);
  std::vector<Frontage> near = frontages_near(eye, kViewRange);
  std::ranges::stable_sort(near, {},
                           [&](const Frontage& each) { return (each.centre - eye).length(); });
  const StreetPlan view = streets_.seen_from(node);
  std::vector<Frontage> seen;
  for (const Frontage& each : near) {
    if (dot(eye - each.centre, each.normal) > 0 &&
        !std::ranges::contains(seen, each.poi, &Frontage::poi) && view.shows(each.node) &&
        view.in_plain_view(eye, each.centre + each.normal))
      seen.push_back(each);
  }
  return seen;
}

std::vector<SeenLandmark> LandmarkPlan::in_view(NodeId node) const {
  const Graph& graph = streets_.graph();
  const Vec2 eye = graph.position(node);
  const StreetPlan view = streets_.seen_from(node);
  std::vector<SeenLandmark> seen;
  for (const Frontage& each : frontages_in_view(node)) {
    const Vec2 offset = each.centre - eye;
    seen.push_back({each.poi->name, each.poi->kind, heading_of(offset), offset.length()});
  }
  for (const NodeId light : lights_near(eye, kViewRange)) {
    const Vec2 offset = graph.position(light) - eye;
    if (view.shows(light) && view.in_plain_view(eye, graph.position(light)))
      seen.push_back(
          {"", std::string(name_of(PoiLook::kTrafficLight)), heading_of(offset), offset.length()});
  }
  return seen;
}

}  // namespace rulenav
