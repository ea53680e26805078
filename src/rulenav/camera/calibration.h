#pragma once

#include <array>
#include <opencv2/core/types.hpp>

namespace rulenav {

/// A camera's intrinsics, as OpenCV and ROS state them: the centre of the first pixel is (0, 0).
struct Calibration {
  cv::Size size;
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
  /// k1, k2, p1, p2, k3, k4, k5 and k6. ROS's `plumb_bob` has the first five.
  std::array<double, 8> distortion{};
  /// Of an Unwrapping's strip: x / fx is then a bearing in radians, and y / fy a slope.
  bool is_cylinder = false;

  /// Of a pinhole camera with square pixels, by its degrees from left to right.
  static Calibration of_fov(double fov, cv::Size size);

  /// Refuses one that cannot be, or that is for pictures of another size.
  void check(cv::Size picture) const;
  /// Where a point of the picture lies on the plane at distance 1, to the right and down. The point
  /// is measured from the picture's corner, as boxes are.
  cv::Point2d undistorted(cv::Point2d point) const;
};

}  // namespace rulenav
