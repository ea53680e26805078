#pragma once

#include <deque>
#include <map>

#include "rulenav/mapping/detail/sign_track.h"

namespace rulenav::mapping {

/// The signs of a map. It tells which sign each detection is, and keeps their number bounded.
class SignLayer {
 public:
  /// `station` and `facing` are the robot's.
  void add_frame(const Frame& frame, Station station, Heading facing);
  /// Solves for the robot's latest pose together with the signs that it has seen from there, once
  /// for each pose. The caller is to move its own pose by the result.
  PoseShift adjust();
  /// Only signs that were seen from these places are looked for from now on. Others that seem near
  /// are so only by odometry that has drifted since.
  void look_among(std::span<const PlaceIndex> places, Vec2 position);
  void drop(std::size_t id);
  void correct(const StreetMemory::Correction& correction);
  /// Keeps only those nearby, as seen from the first place of a new memory.
  void start_afresh();

  const std::map<std::size_t, SignTrack>& all() const { return signs_; }
  std::span<const std::size_t> nearby() const { return nearby_; }
  std::size_t frames() const { return frames_; }

 private:
  void add_sign(const Ray& ray);
  void remember(const Coverage& coverage);

  std::map<std::size_t, SignTrack> signs_;
  std::vector<std::size_t> nearby_;
  Station robot_;                  ///< Of the latest frame.
  Station before_;                 ///< Where it was before that.
  std::size_t frames_before_ = 0;  ///< Up to then.
  bool is_adjusted_ = true;
  std::deque<Coverage> covered_;  ///< The latest frames, in which a new sign was missed.
  std::size_t frames_ = 0;
  std::size_t ids_ = 0;
};

}  // namespace rulenav::mapping
