#pragma once

#include <deque>

#include "rulenav/mapping/detail/facing.h"

namespace rulenav::mapping {

/// A detection, on the map.
struct Ray {
  const Detection* detection;
  Station station;
  Vec2 direction;
  double focal_length;
  std::size_t frame;
};

/// One sign, and all that its views say of it.
class SignTrack {
 public:
  SignTrack(std::size_t id, const Ray& ray, const Constants& constants);

  /// In squared standard deviations: how unlike this sign the detection is. Infinite if it is not.
  double misfit(const Ray& ray) const;
  void add_find(const Ray& ray);
  /// If that frame should have shown it. `back` is for one that showed a sign's back there.
  void add_miss(const Coverage& coverage, bool back = false);
  /// Whether the two are one sign, which was not known again when it was next seen.
  bool is_twin_of(const SignTrack& other) const;
  void absorb(const SignTrack& twin);
  void correct(const StreetMemory::Correction& correction);
  /// For when the map has forgotten its places.
  void attach_to(StreetMemory::PlaceIndex place);

  std::size_t id() const { return id_; }
  Vec2 position() const { return position_; }
  /// The standard deviation of its position along a unit vector.
  double error_along(Vec2 direction) const;
  double covariance(Vec2 a, Vec2 b) const;
  Vec2 longest_axis() const;
  StreetMemory::PlaceIndex place() const { return nearest().station.place; }
  std::size_t last_frame() const { return frames_.back(); }
  std::size_t views() const;
  /// Its detections: the ids of the first and the last, and their number.
  struct Finds {
    std::size_t first = SIZE_MAX;
    std::size_t last = 0;
    std::size_t count = 0;
    std::size_t plates = 0;  ///< Those with a plate under them.

    void add(const Finds& more) {
      *this = {std::min(first, more.first), std::max(last, more.last), count + more.count,
               plates + more.plates};
    }
  };
  const Finds& finds() const { return finds_; }
  /// The one in which it was largest.
  const Detection& best_detection() const { return best_; }

  const Odds& odds() const { return odds_; }
  bool is_arrow() const;
  const Facing& facing() const;
  /// The likeliest, given that most signs face along the street that was driven, or across it.
  Heading facing_in_its_street() const;
  /// That it is a sign at all, and still stands.
  double chance_of_being_real() const;

 private:
  /// The keyframe in which it was largest.
  const Keyframe& nearest() const;
  const std::vector<Keyframe>& finest_views() const {
    return bearings_.size() > 1 ? bearings_ : keyframes_;
  }
  Keyframe& keyframe_at(const Station& station, double range, double focal_length);
  double unlikeness(const Odds& odds, double pixels) const;
  void add_bearing(const Keyframe& view);
  void pool_odds();
  void triangulate();
  /// That a sign may be as small, and as low or high, as parallax shows this to be.
  double chance_of_its_size() const;

  std::size_t id_;
  const Constants* constants_;
  std::vector<Keyframe> keyframes_;
  std::vector<Keyframe> bearings_;  ///< When surveying: the latest single frames.
  std::deque<std::size_t> frames_;  ///< The latest that found it.
  Detection best_;
  Finds finds_;
  const Category* arrow_ = nullptr;  ///< Stands for arrows either way.
  Odds odds_;
  Vec2 position_;
  double size_ = 0;           ///< Its height, in metres.
  double size_error_ = 0;     ///< As a share of that.
  double measured_size_ = 0;  ///< The same two, from parallax alone.
  double measured_size_error_ = 0;
  std::array<double, 3> covariance_{};  ///< xx, xy and yy.
  mutable std::optional<Facing> facing_;
};

}  // namespace rulenav::mapping
