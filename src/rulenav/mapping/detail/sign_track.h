#pragma once

#include "rulenav/mapping/detail/adjustment.h"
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

/// The standard deviation, in metres, of one station's position from another's.
double drift_between(const Station& a, const Station& b);

/// One sign, and all that its views say of it.
class SignTrack {
 public:
  SignTrack(std::size_t id, const Ray& ray);

  /// In squared standard deviations: how unlike this sign the detection is. Infinite if it is not.
  double misfit(const Ray& ray) const;
  void add_find(const Ray& ray);
  /// If that frame should have shown it. `back` is for one that showed a sign's back there.
  void add_miss(const Coverage& coverage, bool back = false);
  void correct(const StreetMemory::Correction& correction);
  /// With its views' errors as seen from `origin`. Those from the station `robot` may move.
  SignEstimate estimate(const Station& origin, std::optional<std::size_t> robot = {}) const;
  void move_views_from(std::size_t station, const PoseShift& shift);
  /// For when the map has forgotten its places.
  void attach_to(PlaceIndex place);

  std::size_t id() const { return id_; }
  Vec2 position() const { return position_; }
  const Covariance& covariance() const { return covariance_; }
  PlaceIndex place() const { return nearest().station.place; }
  std::size_t first_frame() const { return first_frame_; }
  std::size_t last_frame() const { return last_frame_; }
  std::size_t views() const;
  /// Its detections: the ids of the first and the last, and their number.
  struct Finds {
    std::size_t first = SIZE_MAX;
    std::size_t last = 0;
    std::size_t count = 0;
    std::size_t plates = 0;      ///< Those with a plate under them.
    double least_bearing = 180;  ///< Degrees to either side of the way that the robot faced.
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
  /// An arrow is named by the face that was seen best.
  const MappedSign& mapped() const;

 private:
  /// The keyframe in which it was largest.
  const Keyframe& nearest() const;
  const std::vector<Keyframe>& finest_views() const {
    return bearings_.size() > views() ? bearings_ : keyframes_;
  }
  Keyframe& keyframe_at(const Station& station, double range, double focal_length);
  double unlikeness(const Odds& odds, double pixels, double drift) const;
  void add_bearing(const Keyframe& view);
  void pool_odds();
  Size usual_size() const;
  void triangulate();
  /// That a sign may be as small, and as low or high, as parallax shows this to be.
  double chance_of_its_size() const;

  std::size_t id_;
  std::vector<Keyframe> keyframes_;
  std::vector<Keyframe> bearings_;  ///< The latest single frames, from spots that differ.
  std::size_t first_frame_;         ///< That found it, as did the next.
  std::size_t last_frame_ = 0;
  Detection best_;
  Finds finds_;
  const Category* arrow_ = nullptr;  ///< Stands for arrows either way.
  Odds odds_;
  Vec2 position_;
  Size size_;
  Covariance covariance_;
  mutable std::optional<Facing> facing_;
  mutable std::optional<MappedSign> mapped_;  ///< It holds only while `facing_` does.
};

}  // namespace rulenav::mapping
