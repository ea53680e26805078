#pragma once

#include <mutex>

#include "rulenav/mapping/camera_frame.h"
#include "rulenav/recording/watch.h"

namespace rulenav {

/// A recording's camera. It makes frames fit to read: upright, and unwrapped if they are a
/// fisheye's or panoramas. Safe to share between threads. The options must outlive it.
class RecordingCamera {
 public:
  /// It may preview the recording, to tell a panorama that has lost its tags.
  RecordingCamera(const WatchOptions& options, CameraRecording& recording);

  /// Otherwise its field of view is a guess, which serves only to follow signs.
  bool is_calibrated() const { return optics_ || options_->fov || kind_ == LensKind::kPanorama; }
  const CameraMount& mount() const { return mount_; }
  /// Of frames as they were recorded. Refuses a size that the calibration is not for.
  Optics optics_for(cv::Size recorded) const;

  /// A frame that is fit to read, and the camera that would have taken it so.
  struct Prepared {
    Image pixels;
    CameraFrame camera;
  };
  Prepared prepare(const Image& recorded) const;

 private:
  const WatchOptions* options_;
  CameraMount mount_;
  std::optional<Optics> optics_;
  LensKind kind_ = LensKind::kFlat;
  mutable std::mutex mutex_;
  mutable std::pair<cv::Size, std::shared_ptr<const Unwrapping>> latest_;
};

/// Reads a prepared frame. A long strip is read in parts, since a reader shrinks what is too large.
std::vector<SignReading> read_signs(const RecordingCamera::Prepared& frame,
                                    const SignReader& reader, SightTally& tally);

}  // namespace rulenav
