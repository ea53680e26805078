#include "rulenav/sim/clutter.h"

namespace rulenav {

std::array<Vec2, 4> Van::corners() const {
  const auto corner = [&](double right, double front) {
    return centre + world_from_body({right * kWidth / 2, front * kLength / 2}, ahead);
  };
  return {corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1)};
}

bool Van::hides(Vec2 eye, double eye_height, Vec2 point, double point_height) const {
  const std::array<Vec2, 4> outline = corners();
  const Vec2 sight = point - eye;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 start = outline[i] - eye;
    const Vec2 side = outline[(i + 1) % outline.size()] - outline[i];
    const double along_sight = cross(start, side) / cross(sight, side);
    const double along_side = cross(start, sight) / cross(sight, side);
    if (along_sight > 0 && along_sight < 1 && along_side >= 0 && along_side <= 1 &&
        std::lerp(eye_height, point_height, along_sight) < height) {
      return true;
    }
  }
  return false;
}

}  // namespace rulenav
