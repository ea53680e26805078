#include "rulenav/camera/unwrapping.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/core/geometry.h"

namespace rulenav {
namespace {

using std::numbers::pi;

/// The slopes between which signs hang, from 3 m away.
constexpr double kLowestSlope = -0.45;
constexpr double kHighestSlope = 0.85;
/// Radians. A near sign is half so wide.
constexpr double kSeamOverlap = 0.2;
/// Radians from the axis. Beyond these, a lens's polynomial may fold back into the picture.
constexpr double kWidestFisheye = 1.92;
constexpr double kWidestFlatLens = 1.15;

/// The ray, right, down and ahead of a camera, that has a bearing in radians and a slope.
class RaysOfACamera {
 public:
  RaysOfACamera(double pitch, double roll)
      : pitch_(unit_vector(Heading(pitch))), roll_(unit_vector(Heading(roll))) {}

  cv::Vec3d at(double bearing, double slope) const {
    const double right = std::sin(bearing);
    const double ahead = std::cos(bearing);
    const double up = slope * pitch_.y - ahead * pitch_.x;
    return {right * roll_.y - up * roll_.x, -right * roll_.x - up * roll_.y,
            ahead * pitch_.y + slope * pitch_.x};
  }

 private:
  Vec2 pitch_;  ///< Its sine and its cosine, as is the next.
  Vec2 roll_;
};

}  // namespace

Optics Optics::of_fov(LensKind kind, double fov, cv::Size size) {
  if (kind == LensKind::kFlat) return {kind, Calibration::of_fov(fov, size)};
  const bool is_panorama = kind == LensKind::kPanorama;
  const double fx = size.width / (is_panorama ? 2 * pi : fov * kRadiansPerDegree);
  return {kind,
          {size, fx, is_panorama ? size.height / pi : fx, (size.width - 1) / 2.0,
           (size.height - 1) / 2.0}};
}

Optics Optics::resized(cv::Size size) const {
  const Calibration& own = calibration;
  const double x = 1.0 * size.width / own.size.width;
  const double y = 1.0 * size.height / own.size.height;
  return {kind,
          {size, x * own.fx, y * own.fy, x * (own.cx + 0.5) - 0.5, y * (own.cy + 0.5) - 0.5,
           own.distortion}};
}

std::optional<cv::Point2d> Optics::pixel_of(const cv::Vec3d& ray) const {
  const Calibration& own = calibration;
  const auto pixel = [&](double x, double y) {
    return cv::Point2d(own.cx + own.fx * x, own.cy + own.fy * y);
  };
  if (kind == LensKind::kPanorama) {
    const cv::Point2d at =
        pixel(std::atan2(ray[0], ray[2]), std::atan2(ray[1], std::hypot(ray[0], ray[2])));
    return cv::Point2d(at.x, std::clamp(at.y, 0.0, own.size.height - 1.0));
  }
  const double aside = std::max(std::hypot(ray[0], ray[1]), 1e-12);
  const double angle = std::atan2(aside, ray[2]);
  if (angle > (kind == LensKind::kFisheye ? kWidestFisheye : kWidestFlatLens)) return std::nullopt;
  const std::array<double, 8>& k = own.distortion;
  cv::Point2d at;
  if (kind == LensKind::kFisheye) {
    const double a2 = angle * angle;
    const double radius = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
    if (1 + a2 * (3 * k[0] + a2 * (5 * k[1] + a2 * (7 * k[2] + a2 * 9 * k[3]))) <= 0)
      return std::nullopt;
    at = pixel(radius * ray[0] / aside, radius * ray[1] / aside);
  } else {
    const double x = ray[0] / ray[2];
    const double y = ray[1] / ray[2];
    const double r2 = x * x + y * y;
    const double radial =
        (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    at = pixel(x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x),
               y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y);
  }
  const cv::Rect2d inside(0, 0, own.size.width - 1, own.size.height - 1);
  return inside.contains(at) ? std::optional(at) : std::nullopt;
}

Unwrapping::Unwrapping(const Optics& optics, double pitch, double roll)
    : wraps_(optics.kind == LensKind::kPanorama) {
  const RaysOfACamera rays(pitch, roll);
  const double f = optics.calibration.fx;
  const auto reach = [&](double most, double by_bearing, double by_slope) {
    const double limit = std::min(most * f, kMaxImageSide / 2.0 - 1);
    int pixels = 0;
    while (pixels < limit &&
           optics.pixel_of(rays.at(by_bearing * pixels / f, by_slope * pixels / f)))
      ++pixels;
    return pixels;
  };
  const int left = reach(pi + kSeamOverlap, -1, 0);
  const int above = reach(kHighestSlope, 0, 1);
  const cv::Size size(left + reach(pi + kSeamOverlap, 1, 0), above + reach(-kLowestSlope, 0, -1));
  if (size.empty()) {
    throw Error("the camera does not see the horizon",
                "Check its calibration, and --camera-pitch-down");
  }
  strip_ = {size, f, f, left - 0.5, above - 0.5, {}, true};

  cv::Mat2f places(size);
  seen_.create(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto pixel = optics.pixel_of(rays.at((x - strip_.cx) / f, (strip_.cy - y) / f));
      places(y, x) = cv::Point2f(pixel.value_or(cv::Point2d(-2, -2)));
      seen_(y, x) = pixel ? 255 : 0;
    }
  }
  cv::convertMaps(places, cv::noArray(), whole_pixels_, fractions_, CV_16SC2);
}

Image Unwrapping::of(const Image& picture) const {
  Image strip;
  cv::remap(picture, strip, whole_pixels_, fractions_, cv::INTER_LINEAR,
            wraps_ ? cv::BORDER_WRAP : cv::BORDER_CONSTANT, cv::Scalar::all(128));
  return strip;
}

}  // namespace rulenav
