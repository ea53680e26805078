#include "rulenav/camera/calibration.h"

#include <numeric>

#include "rulenav/camera/lens.h"
#include "rulenav/core/error.h"
#include "rulenav/core/text.h"

namespace rulenav {

Calibration Calibration::of_fov(double fov, cv::Size size) {
  const double focal_length = Camera{.fov = fov, .size = size}.focal_length();
  return {size, focal_length, focal_length, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

void Calibration::check(cv::Size picture) const {
  const double sum = std::reduce(distortion.begin(), distortion.end(), fx + fy + cx + cy);
  if (!std::isfinite(sum) || fx <= 0 || fy <= 0)
    throw Error("the calibration is not a camera's", "Give finite numbers, and fx and fy above 0");
  if (picture != size) {
    throw Error(formatted("the calibration is for {} by {} pixels, and the picture has {} by {}",
                          size.width, size.height, picture.width, picture.height),
                "Give the calibration of this size");
  }
}

cv::Point2d Calibration::undistorted(cv::Point2d point) const {
  constexpr int kIterations = 20;
  const cv::Point2d seen((point.x - 0.5 - cx) / fx, (point.y - 0.5 - cy) / fy);
  if (distortion == decltype(distortion){}) return seen;
  const auto [k1, k2, p1, p2, k3, k4, k5, k6] = distortion;
  cv::Point2d at = seen;
  for (int i = 0; i < kIterations; ++i) {
    const double r2 = at.dot(at);
    const double radial =
        (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
    // Far outside the calibrated area the model folds back on itself.
    if (!(radial > 0)) return seen;
    const cv::Point2d tangential(2 * p1 * at.x * at.y + p2 * (r2 + 2 * at.x * at.x),
                                 p1 * (r2 + 2 * at.y * at.y) + 2 * p2 * at.x * at.y);
    at = (seen - tangential) / radial;
  }
  return at;
}

}  // namespace rulenav
