#pragma once

#include "rulenav/camera/calibration.h"
#include "rulenav/camera/image.h"
#include "rulenav/core/names.h"

namespace rulenav {

/// A fisheye is OpenCV's and Kalibr's `equidistant`: a ray at angle a from the axis lands at
/// f a (1 + k1 a^2 + k2 a^4 + k3 a^6 + k4 a^8). A panorama is equirectangular.
enum class LensKind : std::uint8_t { kFlat, kFisheye, kPanorama };
constexpr Names<3> names_of(LensKind) { return {"flat", "fisheye", "360"}; }

/// How a camera forms its picture.
struct Optics {
  LensKind kind = LensKind::kFlat;
  Calibration calibration;  ///< A fisheye's distortion is k1 to k4.

  /// Without distortion. `fov` is in degrees from left to right, and a panorama ignores it.
  static Optics of_fov(LensKind kind, double fov, cv::Size size);
  /// For the same pictures at another size.
  Optics resized(cv::Size size) const;
  /// Where a ray lands, if it does. The ray is right, down and ahead.
  std::optional<cv::Point2d> pixel_of(const cv::Vec3d& ray) const;
};

/// Redraws a camera's pictures on an upright cylinder about it. On that strip a sign looks as it
/// would to a level camera that faced it, whatever the lens, and a turn is only a shift.
class Unwrapping {
 public:
  /// The angles are in degrees, as in CameraFrame. The strip is as fine as the picture's centre.
  /// A panorama's ends overlap, so that no sign is cut.
  Unwrapping(const Optics& optics, double pitch, double roll);

  Image of(const Image& picture) const;
  const Calibration& strip() const { return strip_; }
  /// 255 where the camera sees.
  const Mask& seen() const { return seen_; }

 private:
  Calibration strip_;
  bool wraps_;
  cv::Mat whole_pixels_;
  cv::Mat fractions_;
  Mask seen_;
};

}  // namespace rulenav
