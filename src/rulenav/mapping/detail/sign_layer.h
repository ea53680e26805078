#pragma once

#include <map>
#include <utility>

#include "rulenav/mapping/detail/sign_track.h"

namespace rulenav::mapping {

/// The signs of a map. It tells which sign each detection is, and keeps their number bounded.
class SignLayer {
 public:
  explicit SignLayer(const Constants& constants) : constants_(&constants) {}

  /// `station` and `facing` are the robot's.
  void add_frame(const Frame& frame, Station station, Heading facing);
  /// Only signs that were seen from these places are looked for from now on. Others that seem near
  /// are so only by odometry that has drifted since.
  void look_among(std::span<const StreetMemory::PlaceIndex> places, Vec2 position);
  /// Joins those nearby that have turned out to be one.
  void join_twins();
  void drop(std::size_t id);
  void correct(const StreetMemory::Correction& correction);
  /// Keeps only those nearby, as seen from the first place of a new memory.
  void start_afresh();

  const std::map<std::size_t, SignTrack>& all() const { return signs_; }
  std::span<const std::size_t> nearby() const { return nearby_; }
  /// The ids of the signs that have gone since the last call.
  std::vector<std::size_t> take_dropped() { return std::exchange(dropped_, {}); }
  std::size_t frames() const { return frames_; }

 private:
  void add_sign(const Ray& ray);
  void remember(const Coverage& coverage);

  const Constants* constants_;
  std::map<std::size_t, SignTrack> signs_;
  std::multimap<StreetMemory::PlaceIndex, std::size_t> by_place_;  ///< Where each was first seen.
  std::vector<std::size_t> nearby_;
  std::vector<std::size_t> dropped_;
  std::deque<Coverage> covered_;  ///< The latest frames, in which a new sign was missed.
  std::size_t frames_ = 0;
  std::size_t ids_ = 0;
};

}  // namespace rulenav::mapping
