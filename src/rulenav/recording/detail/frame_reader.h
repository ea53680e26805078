#pragma once

#include "rulenav/recording/detail/reading_log.h"
#include "rulenav/recording/detail/recording_camera.h"
#include "rulenav/recording/detail/timeline.h"

namespace rulenav {

/// A frame that was chosen, and what it shows.
struct ReadFrame {
  double time = 0;
  std::size_t number = 0;
  std::string file;
  Image pixels;  ///< As its camera prepared them. Empty if the frame is damaged.
  CameraFrame camera;
  cv::Mat1b thumbnail;
  ViewReading reading;
};

/// The two steps from a recorded picture to a ReadFrame.
void prepare(ReadFrame& frame, const Image& recorded, const RecordingCamera& camera);
void read(ReadFrame& frame, const SignReader& reader);

/// Chooses frames at the rate that is asked for, and reads those that its log lacks. All that it is
/// given must outlive it.
class FrameReader {
 public:
  FrameReader(CameraRecording& recording, const WatchOptions& options,
              const RecordingCamera& camera, const SignReader& reader, ReadingLog log);

  /// None at the end. It adds a gap wherever the recording lacks frames.
  std::vector<ReadFrame> next_batch(std::vector<Gap>& gaps);

  /// The usual time between two that are chosen.
  double step() const { return step_; }
  std::size_t seen() const { return seen_; }
  double dropped() const { return dropped_; }
  /// Why it ended before the recording did.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  std::optional<RecordedFrame> choose(std::vector<Gap>& gaps);
  /// Returns a fingerprint of the picture.
  std::string decode(const RecordedFrame& recorded, ReadFrame& frame) const;

  CameraRecording* recording_;
  const RecordingCamera* camera_;
  const SignReader* reader_;
  Source source_;
  ReadingLog log_;
  double step_;
  double wanted_from_ = std::numeric_limits<double>::lowest();
  double latest_ = 0;
  std::size_t seen_ = 0;
  double dropped_ = 0;
  bool ended_ = false;
  std::optional<Error> failure_;
};

}  // namespace rulenav
