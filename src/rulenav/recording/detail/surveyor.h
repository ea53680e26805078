#pragma once

#include "rulenav/recording/detail/blind_spots.h"
#include "rulenav/recording/detail/headway.h"

namespace rulenav {

/// Turns frames that were read into findings and gaps, for a recording and for a live stream alike.
class Surveyor {
 public:
  struct Setting {
    Traveller traveller;
    double step;  ///< The usual time from one frame to the next.
    bool has_seconds;
    /// Places a sign, and says what it forbids.
    std::function<void(Finding&)> interpret;
  };
  /// The track must outlive it.
  Surveyor(const PoseTrack& track, Setting setting);

  void add(const ReadFrame& frame);

  /// Each time that a sign was passed, so far.
  std::vector<Finding> passes() const;
  std::vector<Gap> gaps(std::span<const Finding> passes) const { return blind_spots_.gaps(passes); }
  /// What holds at the latest frame, without poses. Its cost does not grow with the recording.
  WayAhead ahead();

  std::size_t frames() const { return marks_.size(); }
  double latest() const { return marks_.back().time; }
  std::size_t unusable() const { return blind_spots_.unusable(); }
  std::size_t without_pose() const { return without_pose_; }

 private:
  /// Of a frame that was read. A detection's id is its index.
  struct Mark {
    double time;
    std::size_t number;
    std::string file;
  };

  std::vector<Finding> findings_of(const std::vector<RecordedSign>& signs,
                                   bool with_pictures) const;
  /// For a sign without a place. None while it holds.
  std::optional<double> end_of(const Finding& sign) const;

  const PoseTrack* track_;
  Setting setting_;
  BlindSpots blind_spots_;
  Headway headway_;
  SignSurvey survey_;
  std::vector<Mark> marks_;
  std::vector<Finding> passed_;
  std::size_t first_to_hold_ = 0;  ///< Of `passed_`: none before it holds any longer.
  std::size_t without_pose_ = 0;
};

}  // namespace rulenav
