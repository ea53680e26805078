#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "rulenav/core/geometry.h"

namespace rulenav {

/// About that of a Street View car, in metres.
inline constexpr double kDefaultEyeHeight = 2.5;

/// Where a picture is taken, on the graph's plane.
struct Eye {
  Vec2 position;
  double height = kDefaultEyeHeight;
};

/// A pinhole camera with square pixels and no roll.
struct Camera {
  Heading heading;
  double pitch = 0;  ///< Degrees above the horizon.
  double fov = 120;  ///< Degrees from the left edge to the right: above 0 and below 180.
  cv::Size size{1024, 1024};

  /// In pixels. Refuses a camera outside the ranges above.
  double focal_length() const;
};

/// A projection in which each column shows one compass direction: a panorama, or a level camera.
/// Coordinates run from the top left corner, so the centre of the first pixel is (0.5, 0.5).
/// A slope is the rise of a ray for each metre that it covers on the ground.
class Lens {
 public:
  /// Equirectangular: x = W (0.5 + (heading - yaw) / 360), y = H (0.5 - pitch / 180).
  static Lens panorama(Heading yaw, cv::Size size) { return {yaw, size, 0, middle_of(size)}; }
  /// The camera's pitch must be 0.
  static Lens level(const Camera& camera) {
    return {camera.heading, camera.size, camera.focal_length(), middle_of(camera.size)};
  }

  /// The same picture with `factor` times as many pixels each way.
  Lens magnified(int factor) const {
    return {centre_, size_ * factor, focal_length_ * factor, middle_ * factor};
  }
  /// Of a camera: the same for one area of its picture, which may reach beyond the edge.
  Lens window(const cv::Rect& area, int factor) const {
    return {centre_, area.size() * factor, focal_length_ * factor,
            (middle_ - cv::Point2d(area.tl())) * factor};
  }

  Heading centre() const { return centre_; }
  cv::Size size() const { return size_; }
  bool is_panorama() const { return focal_length_ == 0; }
  double focal_length() const { return focal_length_; }
  double horizon() const { return middle_.y; }

  /// The ray of one column.
  struct Column {
    Vec2 direction;   ///< Of unit length.
    float steepness;  ///< The slope of pixel (x, y) is this times `row_slope(y)`.
    float radians;    ///< Its width.
  };
  /// In a panorama `x` may lie beyond the seam.
  const Column& column(int x) const {
    return columns_[x >= 0 && x < size_.width ? x : (x % size_.width + size_.width) % size_.width];
  }
  float row_slope(int y) const { return row_slopes_[y]; }

  /// `turn` is in degrees clockwise of the centre. A panorama's columns go on beyond its seam; what
  /// is behind a camera lies far outside its picture.
  double x_of(double turn) const;
  double y_of(double slope, const Column& column) const;
  /// The columns that a line on the ground crosses, given as offsets from the eye. In a panorama
  /// they may go on beyond the seam.
  cv::Range columns_between(Vec2 a, Vec2 b) const;
  /// Where a point appears that is `offset` away on the ground and `rise` above the eye.
  cv::Point2d project(Vec2 offset, double rise) const;

 private:
  Lens(Heading centre, cv::Size size, double focal_length, cv::Point2d middle);
  static cv::Point2d middle_of(cv::Size size) { return {size.width / 2.0, size.height / 2.0}; }

  Heading centre_;
  Vec2 ahead_;
  cv::Size size_;
  double focal_length_;
  cv::Point2d middle_;  ///< Where the centre's heading meets the horizon.
  std::vector<Column> columns_;
  std::vector<float> row_slopes_;
};

}  // namespace rulenav
