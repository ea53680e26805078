#pragma once

#include "rulenav/recording/detail/picture_motion.h"

namespace rulenav {

/// Odometry that turns as the pictures do, and goes as fast as the fixes, which must be on the
/// frames' clock. A receiver alone cuts corners, and its course wavers at each fix. Empty if the
/// pictures mostly show no turn, or the fixes go nowhere.
PoseTrack visual_odometry(std::span<const PictureStep> steps, std::span<const Fix> fixes);

}  // namespace rulenav
