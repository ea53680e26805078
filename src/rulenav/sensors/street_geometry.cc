#include "rulenav/sensors/street_geometry.h"

#include "rulenav/core/hash.h"
#include "rulenav/render/buildings.h"

namespace rulenav {
namespace {

constexpr double kFarthestThing = 60;
constexpr double kLeastPixels = 3;

}  // namespace

StreetGeometry::StreetGeometry(const Benchmark& benchmark, int level, Conditions conditions)
    : buildings_(benchmark.seed),
      plan_(benchmark.graph),
      clutter_(conditions == Conditions::kReal ? clutter_of(benchmark, level) : Clutter()) {
  std::map<std::string, cv::Size2d> sizes;
  const auto add = [&](const Sign& sign) {
    const auto [size, is_new] = sizes.try_emplace(sign.design, 0.6, 0.6);
    if (const auto face = is_new ? drawn_face(sign.design) : std::nullopt)
      size->second = face->metres;
    const Category& category = *benchmark.catalogue.find(sign.category);
    std::string_view kind = category.allows == ManoeuvreSet::all() ? "harmless" : "restriction";
    const auto design = std::ranges::find(category.designs, sign.design, &Design::id);
    if (is_one_way_arrow(category.name) && design != category.designs.end()) kind = design->id;
    const Vec2 position = benchmark.graph.plane().project(sign.position);
    signs_.add(position,
               {position, unit_vector(sign.facing), sign.height, size->second * sign.scale,
                &category, kind, sign.node, sign.regulation.get()});
  };
  std::ranges::for_each(benchmark.levels.at(level), add);
  std::ranges::for_each(clutter_.backs, add);
}

std::vector<ThingInView> StreetGeometry::in_view(const CameraVisit& visit,
                                                 const Camera& camera) const {
  const Vec2 eye = visit.position;
  const StreetPlan view = plan_.seen_from(visit.node);
  const auto in_sight = [&]<class T>(const PointGrid<T>& grid) {
    std::vector<T> near = grid.near(eye, kFarthestThing);
    std::erase_if(near, [&](const T& each) { return !view.shows(each.node); });
    return near;
  };
  const std::vector<Thing> signs = in_sight(signs_);
  std::vector<Thing> things;
  for (const Thing& sign : signs) {
    const auto covers_its_back = [&](const Thing& other) {
      return (other.position - sign.position).length() < 0.2 && dot(other.normal, sign.normal) < 0;
    };
    if (dot(eye - sign.position, sign.normal) > 0) {
      things.push_back(sign);
    } else if (std::ranges::none_of(signs, covers_its_back)) {
      things.push_back({sign.position, sign.normal, sign.height, sign.metres, nullptr, "back"});
    }
  }
  for (const Decoy& decoy : in_sight(clutter_.decoys))
    things.push_back({decoy.position,
                      unit_vector(decoy.facing),
                      decoy.height,
                      {decoy.size, decoy.size},
                      nullptr,
                      "decoy"});

  const double focal_length = camera.focal_length();
  const cv::Rect2d frame({}, cv::Size2d(camera.size));
  const std::vector<Van> vans = in_sight(clutter_.vans);
  std::optional<std::vector<Building>> buildings;
  std::vector<ThingInView> seen;
  for (const Thing& thing : things) {
    const Vec2 centre = body_from_world(thing.position - eye, camera.heading);
    if (centre.y < 1) continue;
    const Vec2 half =
        (thing.metres.width / 2) * body_from_world(right_of(thing.normal), camera.heading);
    const double rise = thing.height - kDefaultEyeHeight;
    const auto corner = [&](Vec2 point, double above) {
      return cv::Point2d(frame.width / 2 + focal_length * point.x / point.y,
                         frame.height / 2 - focal_length * above / centre.y);
    };
    const cv::Rect2d box(corner(centre - half, rise + thing.metres.height / 2),
                         corner(centre + half, rise - thing.metres.height / 2));
    const auto hides = [&](const Van& van) {
      return van.hides(eye, kDefaultEyeHeight, thing.position, thing.height);
    };
    if (std::min(box.width, box.height) < kLeastPixels || (box & frame).area() < box.area() / 2 ||
        std::ranges::any_of(vans, hides)) {
      continue;
    }
    if (!buildings) buildings = buildings_.near(view, eye, kFarthestThing + kLotReach);
    const auto is_before = [&](const Building& building) {
      return building.stands_between(eye, thing.position);
    };
    if (std::ranges::any_of(*buildings, is_before)) continue;
    Corners corners;
    const Vec2 rightwards =
        corner(centre + half, 0).x > corner(centre - half, 0).x ? half : -1 * half;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2 point = i == 1 || i == 2 ? centre + rightwards : centre - rightwards;
      const double above = rise + (i < 2 ? 0.5 : -0.5) * thing.metres.height;
      corners[i] = corner(point, above * centre.y / point.y);
    }
    const std::uint64_t id = hash_of(
        formatted("{} {} {} {}", thing.position.x, thing.position.y, thing.height, thing.kind));
    seen.push_back(
        {box & frame, rise / centre.y, thing.category, thing.kind, corners, id, thing.regulation});
  }
  return seen;
}

}  // namespace rulenav
