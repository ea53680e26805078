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
    : centre_(centre),
      ahead_(unit_vector(centre)),
      size_(size),
      focal_length_(focal_length),
      middle_(middle) {
  columns_.resize(size.width);
  for (int x = 0; x < size.width; ++x) {
    const double right = x + 0.5 - middle.x;
    if (is_panorama()) {
      columns_[x] = {unit_vector(centre.turned(360 * right / size.width)), 1,
                     static_cast<float>(2 * pi / size.width)};
      continue;
    }
    const double inverse = 1 / Vec2{right, focal_length}.length();
    const double cosine = focal_length * inverse;
    columns_[x] = {cosine * ahead_ + right * inverse * right_of(ahead_), static_cast<float>(cosine),
                   static_cast<float>(cosine * inverse)};
  }
  row_slopes_.reserve(size.height);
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
  if (!is_panorama()) {
    const auto first_after = [&](Vec2 point, double if_behind) {
      const double depth = dot(point, ahead_);
      const double x =
          depth > 0 ? std::ceil(middle_.x + focal_length_ * cross(point, ahead_) / depth - 0.5)
                    : if_behind;
      return static_cast<int>(std::clamp<double>(x, 0, size_.width));
    };
    if (dot(a, ahead_) <= 0 && dot(b, ahead_) <= 0) return {0, 0};
    const int first = first_after(a, 0);
    return {first, std::max(first, first_after(b, size_.width))};
  }
  const double left = turn_between(centre_, heading_of(a));
  const double right = left + angle_between(heading_of(a), heading_of(b));
  return {cvCeil(x_of(left) - 0.5), cvCeil(x_of(right) - 0.5)};
}

cv::Point2d Lens::project(Vec2 offset, double rise) const {
  const double turn = turn_between(centre_, heading_of(offset));
  const Column ray{.steepness = static_cast<float>(std::cos(turn * kRadiansPerDegree))};
  return {x_of(turn), y_of(rise / offset.length(), ray)};
}

}  // namespace rulenav
