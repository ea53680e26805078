#pragma once

#include <array>
#include <functional>
#include <span>

#include "rulenav/association/surroundings.h"
#include "rulenav/mapping/detail/constants.h"
#include "rulenav/mapping/detail/keyframe.h"

namespace rulenav::mapping {

/// A belief over the way that a sign's face points. One view of its width leaves two answers, and
/// both are kept. A one-way arrow has two faces: this is the one on which it points right.
class Facing {
 public:
  /// From how wide it looked in `views`, and from the keyframes that did not find it. `size` is its
  /// height in metres.
  Facing(std::span<const Keyframe> views, std::span<const Keyframe> keyframes, Vec2 position,
         double size, bool is_arrow);

  const FacingOdds& odds() const { return odds_; }
  Heading likeliest(const std::function<double(Heading)>& prior = {}) const;
  /// The chance that a real sign would have been missed as often as this one was.
  double chance_of_its_misses() const { return misses_; }

 private:
  static constexpr int kBins = FacingOdds::kBins;
  using Bins = std::array<double, kBins>;

  static const std::array<Vec2, kBins>& normals();
  static Bins by_shape(std::span<const Keyframe> keyframes, bool is_arrow);
  static Bins by_misses(std::span<const Keyframe> keyframes, Vec2 position, double size,
                        bool is_arrow);

  FacingOdds odds_;
  double misses_ = 1;
};

}  // namespace rulenav::mapping
