#pragma once

#include <memory>

#include "rulenav/mapping/frame.h"
#include "rulenav/streets/pose_track.h"

namespace rulenav {

/// One sign of a recording, by all its views.
struct RecordedSign {
  const Category* category = nullptr;  ///< The likeliest. None if the catalogue lacks it.
  double probability = 0;              ///< That it is there, and is of that category.
  std::size_t frames = 0;              ///< That found it.
  // The ids of detections: its first, its last, and that in which it was largest.
  std::size_t first = 0;
  std::size_t last = 0;
  Detection best;
  Odds odds;                 ///< Of what it is, if it is there.
  std::size_t plates = 0;    ///< Frames that found a plate under it.
  double least_bearing = 0;  ///< It was never seen fewer degrees to the side.

  /// The nearest view often cuts a plate off, and a single far one may invent it.
  bool has_plate() const { return best.plate || (plates > 1 && 4 * plates >= frames); }

  /// That it is there, and is of any category that restricts the traveller.
  double risk(Traveller traveller) const {
    double chance = 0;
    for (const Guess& guess : odds)
      chance +=
          guess.category != nullptr && guess.category->restricts(traveller) ? guess.chance : 0;
    return chance > 0 ? chance * probability / odds.front().chance : 0;
  }

  struct Stand {
    Vec2 position;     ///< In the frame of the poses.
    Heading facing;    ///< Where its face points.
    double error = 0;  ///< Metres from the nearest pose: one standard deviation, at its longest.
  };
  std::optional<Stand> stand;  ///< None if it was seen without poses.
};

/// Maps every sign along a track, where a StreetMap keeps only what a shield needs. Its memory is
/// bounded, since it hands over the signs that it has left behind.
class SignSurvey {
 public:
  /// The standard deviations of the poses' jitter, in metres and degrees, and the usual time from
  /// one frame to the next.
  explicit SignSurvey(double position_error = 0, double heading_error = 0, double step = 0.1);
  SignSurvey(const SignSurvey&) = delete;
  SignSurvey& operator=(const SignSurvey&) = delete;
  ~SignSurvey();

  /// Detections' ids must not fall from frame to frame. Without a pose, the camera is taken to go
  /// ahead, and signs get no stand. Returns those that are now behind.
  std::vector<RecordedSign> add(const Frame& frame, double time,
                                const std::optional<TimedPose>& pose);
  /// Those that it has not handed over yet.
  std::vector<RecordedSign> in_sight() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace rulenav
