#pragma once

#include "rulenav/recording/detail/picture_motion.h"

namespace rulenav {

/// Fixes about a second apart, in metres east and north of the first.
std::vector<TimedPose> by_the_second(std::span<const Fix> fixes);

/// Seconds by which a track's clock is ahead of the frames'.
struct ClockOffset {
  double seconds = 0;
  double error = 0;  ///< Nine times in ten it is out by no more.
  /// The log of the odds that the pictures move as the track does then, and not at random.
  double evidence = 0;
};

/// What is known of the offset before the pictures are looked at.
struct ClockGuess {
  std::optional<double> seconds;  ///< Without it, any offset is as likely.
  /// The camera's clock may be in another zone, or its date be that of the recording's end.
  bool is_the_cameras = false;
};

/// The likeliest offset, by how well the track's turns and stops fall on those of the pictures.
/// With no steps it goes by the guess alone. None if the track cannot overlap the frames, which run
/// from `start` to `end`.
std::optional<ClockOffset> find_clock_offset(std::span<const Fix> fixes,
                                             std::span<const PictureStep> steps, double start,
                                             double end, const ClockGuess& guess);

}  // namespace rulenav
