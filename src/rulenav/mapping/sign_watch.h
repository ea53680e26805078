#pragma once

#include <deque>
#include <expected>

#include "rulenav/camera/lens.h"
#include "rulenav/detection/view_memory.h"
#include "rulenav/mapping/exit_verdicts.h"
#include "rulenav/mapping/sign_tracker.h"

namespace rulenav {

/// The reader, judge and options that turn pictures into rules. What it points to must outlive it.
struct SignPipeline {
  const SignReader* reader = nullptr;
  const Judge* judge = nullptr;
  Traveller traveller = Traveller::kCar;
  TrackerOptions tracker;
  std::vector<ModelUse> models;
  ViewMemory* memory = nullptr;  ///< Optional.
};

/// The paper's 120 degrees, over the band in which signs stand.
inline const Camera kSignCamera{.size = {1280, 512}};

/// A picture from a level camera.
struct CameraFrame {
  /// It must give the same pixels for as long as the watch lives, or throw an Error.
  std::function<Image()> picture;
  double turn = 0;  ///< Degrees clockwise from the way the robot faces.
  double fov = 120;
  /// Whether it serves to recognise the place: it must then be the same view at every visit.
  bool landmark = true;
  std::string key;  ///< Optional: a fingerprint of the picture, by which its reading is remembered.
  /// The simulator's: `picture` holds no pixels. Of other frames the watch keeps only the latest
  /// few.
  bool simulated = false;
  /// If set, it stands for both the picture and the reader.
  std::function<ViewReading()> reading;
};

/// The width and height of a design's plate, by which a sign's distance is judged.
cv::Size2d plate_metres(const Design* design);

/// The paper's perception for one episode, from pictures and odometry alone. It is what a robot
/// puts before a Shield.
class SignWatch {
 public:
  explicit SignWatch(const SignPipeline& pipeline);

  /// Call it at the start and after every move. The watch must outlive the sighting's referee. A
  /// picture that is missing or shows nothing makes the sighting a failure. If it throws, the watch
  /// is as it was.
  Sighting look(const Arrival& arrival, std::span<const CameraFrame> frames);

  /// A frame from between two places, with the motion since the frame before. The next `look` is
  /// given only the motion since the last of these, and fails if one could not be read.
  void pass(const Motion& motion, const CameraFrame& frame);

  /// Of the latest `look`: a view for each frame, and the signs that govern the place.
  std::span<const std::shared_ptr<const SeenView>> views() const { return views_; }
  const std::vector<Evidence>& evidence() const { return evidence_; }
  const SightTally& tally() const { return tally_; }

 private:
  /// Its error says why the picture cannot be used.
  std::expected<std::shared_ptr<const ViewReading>, std::string> read(
      const CameraFrame& frame) const;
  /// The frame's picture, for as long as the watch keeps it.
  std::function<Image()> keep(const CameraFrame& frame);
  void add(const CameraFrame& frame, const ViewReading& reading);

  SignPipeline pipeline_;
  SignTracker tracker_;
  SightTally tally_;
  std::string missed_;  ///< Why a frame since the last place could not be read.
  std::map<std::size_t, Evidence> glimpsed_;  ///< By the ids that the tracker has.
  std::size_t glimpses_ = 0;
  std::deque<std::shared_ptr<const std::function<Image()>>> pictures_;  ///< The oldest first.
  std::vector<std::shared_ptr<const SeenView>> views_;
  std::vector<Evidence> evidence_;
};

}  // namespace rulenav
