#pragma once

#include <optional>
#include <span>

#include "rulenav/camera/calibration.h"
#include "rulenav/core/geometry.h"

namespace rulenav {

/// One patch in two of an Unwrapping's strips.
struct Match {
  cv::Point2d from;
  cv::Point2d to;

  double flow() const { return cv::norm(to - from); }
};

inline constexpr std::size_t kFewestMatches = 10;

struct Egomotion {
  double turn = 0;  ///< Degrees clockwise.
  Vec2 travel;      ///< Roughly: right and ahead, over the scene's usual distance.
};

/// How the camera moved between the strips, if it goes about along `way` or against it. None unless
/// enough of the matches agree.
std::optional<Egomotion> egomotion_of(std::span<const Match> matches, const Calibration& strip,
                                      Heading way);

}  // namespace rulenav
