#include "rulenav/render/ground.h"

namespace rulenav {
namespace {

/// Negative outside it.
double depth_in(const Ground::Shadow& shadow, Vec2 point) {
  double depth = Ground::kRange;
  for (const Ground::Band& band : shadow.bands)
    depth = std::min(depth, band.half_width - std::abs(dot(point, band.normal) - band.middle));
  return depth;
}

Ground::Shadow shadow_of(const Building& building, Vec2 eye, Vec2 offset) {
  const std::array<Vec2, 4>& corners = building.corners;
  const std::array sides{corners[1] - corners[0], corners[2] - corners[1], offset};
  const Vec2 centre = 0.5 * (corners[0] + corners[2] + offset) - eye;
  Ground::Shadow shadow{};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    Ground::Band& band = shadow.bands[i];
    band.normal = (1 / sides[i].length()) * right_of(sides[i]);
    band.middle = dot(centre, band.normal);
    for (const Vec2 side : sides) band.half_width += std::abs(dot(side, band.normal)) / 2;
  }
  shadow.distance = -depth_in(shadow, {});
  return shadow;
}

}  // namespace

Ground::Ground(const StreetPlan& plan, Vec2 eye, std::span<const Building> buildings, Vec2 shadow) {
  for (Stretch stretch : plan.stretches_near(eye, kRange + kKerbLine + kFarFromStreets)) {
    stretch.start = stretch.start - eye;
    // Round the node where two end, they are equally near, and rounding would choose at random.
    stretch.kerb -= 1e-4 * static_cast<double>(stretch.key % 61);
    streets_.push_back({stretch, stretch.beyond_kerb({})});
  }
  shadows_.reserve(buildings.size());
  for (const Building& building : buildings)
    shadows_.push_back(shadow_of(building, eye, building.height * shadow));
  std::ranges::stable_sort(streets_, {}, &Street::distance);
  std::ranges::stable_sort(shadows_, {}, &Shadow::distance);
}

void Ground::find(Vec2 centre, double radius, Patch& patch) const {
  // Far more than the rounding of those who draw it.
  radius += 0.01;
  const double from_eye = centre.length();
  // No point of the disc is farther than this from its nearest kerb.
  double farthest = kFarFromStreets;
  patch.streets.clear();
  for (const Street& street : streets_) {
    if (street.distance - from_eye - radius > farthest) break;
    const double distance = street.stretch.beyond_kerb(centre);
    if (distance - radius > farthest) continue;
    farthest = std::min(farthest, distance + radius);
    patch.streets.push_back(&street.stretch);
  }
  std::erase_if(patch.streets, [&](const Stretch* street) {
    return street->beyond_kerb(centre) - radius > farthest;
  });

  const double reach = radius + kPenumbra / 2;
  patch.shadows.clear();
  patch.is_in_shade = false;
  for (const Shadow& shadow : shadows_) {
    if (patch.is_in_shade || shadow.distance > from_eye + reach) break;
    const double depth = depth_in(shadow, centre);
    if (depth > -reach) patch.shadows.push_back(&shadow);
    patch.is_in_shade = depth > reach;
  }
}

std::size_t Ground::bytes() const {
  return streets_.capacity() * sizeof(Street) + shadows_.capacity() * sizeof(Shadow);
}

}  // namespace rulenav
