#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "rulenav/core/geometry.h"
#include "rulenav/rules/odds.h"

namespace rulenav {

/// One sign in one frame, in terms that no longer depend on the camera. A slope is a rise over the
/// distance along the ground.
struct Detection {
  double bearing = 0;  ///< Degrees clockwise from the way the robot faces.
  double slope = 0;    ///< Of the line of sight.
  double height = 0;   ///< The difference in slope between its top and its bottom.
  /// How wide it looks, over its height. None if the frame's edge cuts it.
  std::optional<double> aspect;
  double pixels = 0;  ///< Its height, by which its errors are judged.
  Odds odds;
  bool back = false;
  bool plate = false;  ///< One hangs under it.
  /// The caller's own. The map keeps those of each sign's best view.
  std::size_t id = 0;
  std::shared_ptr<const void> source;
};

/// What one picture showed, and where it could have shown a sign.
struct Frame {
  Vec2 offset;      ///< Of the camera, in metres right and ahead of the robot.
  double turn = 0;  ///< Degrees clockwise from the way the robot faces.
  double fov = 0;   ///< Degrees. With 0, a sign that it lacks is not doubted for that.
  double lowest_slope = -1;
  double highest_slope = 1;
  double focal_length = 0;  ///< In pixels.
  std::vector<Detection> detections;
};

}  // namespace rulenav
