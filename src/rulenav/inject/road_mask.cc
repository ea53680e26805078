#include "rulenav/inject/road_mask.h"

namespace rulenav {

RoadMask RoadMask::from_plan(const StreetPlan& plan, const Eye& eye, Heading ahead) {
  constexpr double kReach = 16;
  const Lens lens = Lens::panorama(ahead, {720, 720});
  const std::vector<Stretch> streets = plan.stretches_near(eye.position, kReach + kKerbLine);
  Mask mask(lens.size().height, lens.size().width / 3, uchar{0});
  for (int y = mask.rows / 2; y < mask.rows; ++y) {
    const double distance = eye.height / -lens.row_slope(y);
    if (distance > kReach) continue;
    for (int x = 0; x < mask.cols; ++x) {
      const Vec2 point = eye.position + distance * lens.column(mask.cols + x).direction;
      if (beyond_kerb(streets, point) < 0) mask(y, x) = 255;
    }
  }
  return {mask, eye, ahead};
}

std::optional<bool> RoadMask::is_road(Vec2 point) const {
  const Vec2 offset = point - eye_.position;
  const double across = 0.5 + turn_between(ahead_, heading_of(offset)) / 120;
  const double down = 0.5 + std::atan2(eye_.height, offset.length()) / std::numbers::pi;
  const cv::Point pixel(cvFloor(across * mask_.cols), cvFloor(down * mask_.rows));
  if (!pixel.inside({{}, mask_.size()})) return std::nullopt;
  return mask_(pixel) != 0;
}

}  // namespace rulenav
