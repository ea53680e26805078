#pragma once

#include "rulenav/mapping/frame.h"
#include "rulenav/mapping/street_memory.h"

namespace rulenav::mapping {

/// Where a camera stood, on the map.
struct Station {
  Vec2 position;
  PlaceIndex place = 0;  ///< The latest before it.
  double variance = 0;   ///< As in Pose.
  /// The standard deviations of a receiver's jitter, in metres and radians. Odometry has none.
  double position_error = 0;
  double heading_error = 0;
  std::size_t id = 0;  ///< The same for all frames from one pose.
};

/// The ground that one frame covered.
struct Coverage {
  Station station;
  Vec2 ahead;
  double least_cosine = 1;
  double lowest_slope = 0;
  double highest_slope = 0;
  double focal_length = 0;
};

/// All the frames of one sign from about one spot. They count as one view.
struct Keyframe {
  Vec2 centre;  ///< Of the spot.
  Station station;
  double focal_length = 0;
  // Numbers of frames: all, those that found the sign, and those that found a back in its place.
  double looks = 0;
  double finds = 0;
  double backs = 0;

  // From the frame in which it was largest.
  Vec2 direction;
  double slope = 0;
  double height = 0;
  double pixels = 0;
  bool cut = false;

  // Means over the frames that found it.
  double aspects = 0;
  double aspect = 0;
  Odds odds;              ///< One-way arrows are one category here.
  double rightwards = 0;  ///< The chance that it is an arrow that points right.
};

}  // namespace rulenav::mapping
