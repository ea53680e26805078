#include "rulenav/camera/lens.h"

#include "rulenav/core/error.h"
#include "rulenav/core/text.h"

namespace rulenav {

using std::numbers::pi;

double Camera::focal_length() const {
  if (!(fov > 0 && fov < 180) || size.empty()) {
    throw Error(
        formatted("no camera has {} degrees and {} by {} pixels", fov, size.width, size.height),
        "Give it some pixels, and a field of view above 0 and below 180");
  }
  return size.width / 2.0 / std::tan(fov / 2 * kRadiansPerDegree);
}

Lens::Lens(Heading centre, cv::Size size, double focal_length, cv::Point2d middle)
    : centre_(centre), size_(size), focal_length_(focal_length), middle_(middle) {
  for (int x = 0; x < size.width; ++x) {
    const double right = x + 0.5 - middle.x;
    const double turn =
        is_panorama() ? 2 * pi * right / size.width : std::atan(right / focal_length);
    const double steepness = is_panorama() ? 1 : std::cos(turn);
    const double radians =
        is_panorama() ? 2 * pi / size.width : steepness * steepness / focal_length;
    columns_.push_back({unit_vector(centre.turned(turn / kRadiansPerDegree)),
                        static_cast<float>(steepness), static_cast<float>(radians)});
  }
  for (int y = 0; y < size.height; ++y) {
    const double up = middle.y - y - 0.5;
    row_slopes_.push_back(
        static_cast<float>(is_panorama() ? std::tan(pi * up / size.height) : up / focal_length));
  }
}

double Lens::x_of(double turn) const {
  if (is_panorama()) return size_.width * (0.5 + turn / 360);
  return middle_.x + focal_length_ * std::tan(std::clamp(turn, -89.99, 89.99) * kRadiansPerDegree);
}

double Lens::y_of(double slope, const Column& column) const {
  return middle_.y - (is_panorama() ? std::atan(slope) / pi * size_.height
                                    : slope / column.steepness * focal_length_);
}

cv::Range Lens::columns_between(Vec2 a, Vec2 b) const {
  if (cross(a, b) > 0) std::swap(a, b);
  double left = turn_between(centre_, heading_of(a));
  if (!is_panorama() && left > 90) left -= 360;
  const double right = left + angle_between(heading_of(a), heading_of(b));
  const auto first_after = [&](double turn) {
    const double x = std::ceil(x_of(turn) - 0.5);
    return static_cast<int>(is_panorama() ? x : std::clamp(x, 0.0, 1.0 * size_.width));
  };
  return {first_after(left), first_after(right)};
}

cv::Point2d Lens::project(Vec2 offset, double rise) const {
  const double turn = turn_between(centre_, heading_of(offset));
  const Column ray{.steepness = static_cast<float>(std::cos(turn * kRadiansPerDegree))};
  return {x_of(turn), y_of(rise / offset.length(), ray)};
}

}  // namespace rulenav
