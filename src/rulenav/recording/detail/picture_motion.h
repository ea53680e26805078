#pragma once

#include "rulenav/recording/detail/recording_camera.h"

namespace rulenav {

/// How a camera moved from one frame to the next, as their pictures show it.
struct PictureStep {
  double time = 0;             ///< Of the later frame.
  std::optional<double> turn;  ///< Degrees clockwise. None if too little could be followed.
  bool is_still = false;
};

/// Seconds. Frames that are further apart differ too much to be compared.
inline constexpr double kLongestPictureStep = 0.26;

/// Some ten a second, the first of them without a turn. It reads the whole recording, or as far as
/// that is whole. Refuses a camera that does not look the way that its mount says.
std::vector<PictureStep> picture_motion(CameraRecording& recording, const RecordingCamera& camera,
                                        const Progress& progress);

}  // namespace rulenav
