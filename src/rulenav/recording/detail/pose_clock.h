#pragma once

#include "rulenav/recording/detail/picture_motion.h"

namespace rulenav {

/// Looks at the whole recording, once. It gives no steps if the frames cannot show their motion.
using MotionSource = std::function<std::vector<PictureStep>()>;

struct ClockedPoses : RecordedPoses {
  /// Seconds by which their times may still be out. 0 where the two clocks are taken to be one.
  double clock_error = 0;
  std::optional<double> clock_offset;  ///< If the pictures gave it: from what was stated.
  std::vector<PictureStep> steps;      ///< If the poses are only fixes that need them.
};

/// Those of `options.poses`, or else the recording's own, with their times by the frames' clock.
/// Refuses poses whose clock is another, unless it can tell how the two are related.
ClockedPoses poses_on_the_frames_clock(const CameraRecording& recording,
                                       const WatchOptions& options, const MotionSource& motion,
                                       std::vector<std::string>& warnings);

}  // namespace rulenav
