#include "rulenav/render/clutter_props.h"

#include "rulenav/render/prop_drawing.h"

namespace rulenav {

ClutterProps::ClutterProps(std::uint64_t seed) : post_(draw_post()) {
  for (int i = 0; i < 12; ++i) {
    const auto [side, back] = draw_van(HashRandom(seed, i));
    vans_.emplace_back(Texture(side), Texture(back));
  }
  for (int i = 0; i < 64; ++i) emblems_.emplace_back(draw_emblem(HashRandom(~seed, i)));
}

std::vector<Cutout> ClutterProps::near(const Clutter& clutter, const StreetPlan& view,
                                       Vec2 eye) const {
  constexpr double kRange = 60;
  std::vector<Cutout> props;
  for (const Van& van : clutter.vans.near(eye, kRange)) {
    if (!view.shows(van.node)) continue;
    const auto& [side, back] = vans_[van.look % vans_.size()];
    const std::array<Vec2, 4> corners = van.corners();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2 from = corners[i];
      const Vec2 to = corners[(i + 1) % corners.size()];
      if (cross(to - from, eye - from) > 0)
        props.push_back({i % 2 == 0 ? &back : &side, to, from, 0, van.height});
    }
  }
  for (const Decoy& decoy : clutter.decoys.near(eye, kRange)) {
    if (!view.shows(decoy.node)) continue;
    const Vec2 normal = unit_vector(decoy.facing);
    const double bottom = decoy.height - decoy.size / 2;
    props.push_back(Cutout::facing(post_, decoy.position, eye - decoy.position, 0.07, 0, bottom));
    props.push_back(Cutout::facing(emblems_[decoy.look % emblems_.size()], decoy.position,
                                   dot(eye - decoy.position, normal) > 0 ? normal : -1 * normal,
                                   decoy.size, bottom, bottom + decoy.size));
  }
  std::ranges::stable_sort(props, std::greater(), [&](const Cutout& prop) {
    return (0.5 * (prop.left + prop.right) - eye).length();
  });
  return props;
}

}  // namespace rulenav
