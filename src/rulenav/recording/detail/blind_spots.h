#pragma once

#include "rulenav/recording/detail/frame_reader.h"

namespace rulenav {

/// Finds where a restriction could have gone unreported though frames were read.
class BlindSpots {
 public:
  /// `step` is the usual time between the frames, and `jitter` the poses' in metres.
  BlindSpots(Traveller traveller, double step, double jitter)
      : traveller_(traveller), step_(step), jitter_(jitter) {}

  /// Takes each frame in turn. False if it is of no use, such as one from a frozen camera.
  bool add(const ReadFrame& frame, const std::optional<TimedPose>& pose);
  /// Then, if it is of use, what it showed.
  void add_sightings(const Frame& seen, double time);

  /// Given the signs that are reported. The weightier reasons come last. It may leave out those
  /// that ended before `since`.
  std::vector<Gap> gaps(std::span<const Finding> passes,
                        double since = std::numeric_limits<double>::lowest()) const;
  std::size_t unusable() const { return unusable_; }

 private:
  /// A frame, and where it was taken.
  struct Shot {
    double time;
    std::optional<TimedPose> pose;
    cv::Mat1b thumbnail;
    std::vector<SignReading> signs;
  };
  /// A sign in one frame.
  struct Glimpse {
    double time;
    const Category* category;
  };

  void add_gap(double from, double to, const std::string& reason);
  /// Whether the picture is as it was, though the robot has moved since.
  bool is_stale(const Shot& shot);

  Traveller traveller_;
  double step_;
  double jitter_;
  std::vector<Gap> gaps_;
  std::size_t unusable_ = 0;
  std::optional<Shot> latest_;
  std::optional<Shot> latest_change_;
  std::vector<Glimpse> restrictions_;
  std::vector<double> cut_signs_;    ///< Times.
  std::vector<double> whole_signs_;  ///< Times.
};

}  // namespace rulenav
