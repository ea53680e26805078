#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "rulenav/camera/unwrapping.h"
#include "rulenav/recording/pose_file.h"

namespace rulenav {

/// Where a camera is on its robot, as in CameraFrame.
struct CameraMount {
  Vec2 offset;
  double turn = 0;
  double pitch = 0;
  double roll = 0;
};

struct RecordedFrame {
  double time = 0;
  std::string file;  ///< Its name, in a folder of frames.
  /// Empty for one that was skipped. It may be called later, from any thread, and throws an Error
  /// if the frame is damaged.
  std::function<Image()> picture;
};

/// A camera's frames in the order of their times, and what was recorded with them.
class CameraRecording {
 public:
  virtual ~CameraRecording() = default;

  /// It skips the pixels of a frame from before `wanted_from`. Throws an Error where the recording
  /// breaks off.
  std::optional<RecordedFrame> next(double wanted_from);
  /// Those of the next so many frames that are whole. `next` gives them all the same.
  std::vector<Image> preview(std::size_t count);

  std::size_t frames = 0;
  std::vector<double> times;  ///< Of all the frames, where they are known beforehand.
  double start = 0;
  double end = 0;
  double usual_step = 0;
  bool has_seconds = true;        ///< Otherwise its times only count frames.
  bool counts_from_zero = false;  ///< Its times are from its first frame, and by no clock.
  std::optional<double>
      created;  ///< A video's own date, as Unix time. Cameras differ in what it means.
  std::string fingerprint;
  std::vector<std::string> warnings;

  bool is_panorama = false;  ///< Its tags say so.
  std::optional<Optics> optics;
  RecordedPoses poses;
  CameraMount mount;

 protected:
  void set_times(std::vector<double> all);

 private:
  virtual std::optional<RecordedFrame> read_next(double wanted_from) = 0;

  std::deque<RecordedFrame> previewed_;
  bool preview_ended_ = false;
  std::optional<Error> preview_failure_;
};

struct RecordingOptions {
  std::optional<double>
      fps;  ///< The rate at which they were taken, in place of the frames' own times.
  // Of a bag that has several of a kind.
  std::string image_topic;
  std::string camera_info_topic;
  std::string odometry_topic;
  std::string gps_topic;
  bool wants_calibration = true;
  bool wants_poses = true;
  bool needs_mount = true;  ///< Refuses a bag whose transforms do not give it.
};

/// A video, a folder of frames, or a ROS 1 or ROS 2 bag.
std::unique_ptr<CameraRecording> open_recording(const fs::path& path,
                                                const RecordingOptions& options = {});

}  // namespace rulenav
