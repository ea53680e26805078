// A small bundle adjustment: where signs stand and how large they are, together with where the
// robot is now. It minimises a Huber loss of the views' errors, with Ceres's TinySolver.

#pragma once

#include "rulenav/association/surroundings.h"

namespace rulenav::mapping {

/// One view of a sign. Its errors are standard deviations, and include that of its station.
struct Bearing {
  Vec2 from;
  Vec2 direction;
  double height = 0;               ///< The sign's, over its range.
  double direction_error = 0;      ///< Radians.
  double height_error = 0;         ///< As a share.
  bool is_from_the_robot = false;  ///< From its present pose, and so moves with that.
};

/// A plate's height in metres, and the standard deviation of its logarithm.
struct Size {
  double metres = 0;
  double error = 0;
};

struct SignEstimate {
  std::vector<Bearing> views;  ///< At least one.
  Size usual;
  // Give a first guess of these two.
  Vec2 position;
  Size size;
  Covariance covariance;
};

/// By which the robot's pose is to move, in the frame of the map.
struct PoseShift {
  Vec2 metres;
  double degrees = 0;
};

/// The standard deviations of the pose, by odometry alone: in metres, and in radians.
struct PoseError {
  double position = 0;
  double heading = 0;
};

/// Without `pose`, the robot stays where it is.
PoseShift adjust(std::span<SignEstimate> signs, std::optional<PoseError> pose = {});

}  // namespace rulenav::mapping
