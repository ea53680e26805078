#pragma once

#include <deque>
#include <expected>

#include "rulenav/camera/lens.h"
#include "rulenav/mapping/camera_frame.h"
#include "rulenav/mapping/exit_verdicts.h"
#include "rulenav/mapping/outlooks.h"
#include "rulenav/mapping/street_map.h"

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

/// Perception for one episode, from pictures and odometry alone: it reads each frame, and keeps a
/// StreetMap. It is what a robot puts before a Shield.
class SignWatch {
 public:
  explicit SignWatch(const SignPipeline& pipeline);

  /// See StreetMap::start_on.
  void start_on(const Graph& streets, NodeId start) { map_.start_on(streets, start); }
  /// Adds a place, and any frames from it. Call it at the start and after every move. The watch
  /// must outlive the sighting's referee. A picture that is missing or shows nothing makes the
  /// sighting a failure. If it throws, the watch is as it was.
  Sighting look(const Arrival& arrival, std::span<const CameraFrame> frames);
  /// Adds a frame from anywhere, with the motion since the frame before. The next `look` is given
  /// only the motion since the last of these, and fails if one could not be read. If it throws, the
  /// frame is missed, and a motion that is finite still counts.
  void pass(const Motion& motion, const CameraFrame& frame);
  /// The two halves of a `pass` whose frame could not be had.
  void move(const Motion& motion);
  void miss(std::string cause);
  /// The sighting of the latest place, after more frames from it, such as `pass` may have added.
  /// A failure ends with a usable frame, once the way ahead has been seen.
  Sighting look_closer(std::span<const CameraFrame> frames = {});

  /// Its `arrival` is what a Shield should observe.
  const StreetMap& map() const { return map_; }
  /// Of the latest `look`: a view for each frame, and the signs that govern the place.
  std::span<const std::shared_ptr<const SeenView>> views() const { return views_; }
  std::vector<Evidence> evidence();
  const SightTally& tally() const { return tally_; }

 private:
  struct ReadFrame {
    std::shared_ptr<const ViewReading> reading;
    Frame frame;
    Obstructions obstructions;
  };

  /// Its error says why a picture cannot be used.
  std::expected<std::vector<ReadFrame>, std::string> read(
      std::span<const CameraFrame> frames) const;
  std::expected<std::shared_ptr<const ViewReading>, std::string> read(
      const CameraFrame& frame) const;
  /// The frame's picture, for as long as the watch keeps it.
  std::function<Image()> keep(const CameraFrame& frame);
  void add(const CameraFrame& camera, ReadFrame read);
  Sighting sighting();

  SignPipeline pipeline_;
  StreetMap map_;
  SightTally tally_;
  std::string missed_;   ///< Why a frame since the last place could not be read.
  std::string failure_;  ///< Likewise, of the latest place.
  std::vector<float> appearance_;
  Outlooks outlooks_;
  bool sees_ = false;            ///< Whether the latest frame was usable.
  bool has_met_unread_ = false;  ///< A sign that was found, and not read.
  std::deque<std::shared_ptr<const std::function<Image()>>> pictures_;  ///< The oldest first.
  std::vector<std::shared_ptr<const SeenView>> views_;
};

}  // namespace rulenav
