// The cameras of rendered drives. They share no code with those that `watch` assumes.

#pragma once

#include <functional>

#include "rulenav/camera/image.h"
#include "rulenav/camera/lens.h"
#include "rulenav/core/json.h"

namespace rulenav::trials {

/// It draws its picture from some level views without distortion, side by side.
struct DriveLens {
  Json calibration;
  std::vector<Camera> views;  ///< Their headings are from the way ahead.
  cv::Mat2f places;           ///< For each pixel, where it is in those.
  // It shows what is within so many degrees to each side, and below this slope.
  double half_fov = 0;
  double steepest = 0;

  Image picture(const std::function<Image(const Camera&)>& view, Heading ahead) const;
};

/// `kind` is flat, with barrel distortion; fisheye, of some 170 degrees; or 360.
DriveLens drive_lens(std::string_view kind, int width);

}  // namespace rulenav::trials
