#pragma once

#include <array>
#include <functional>
#include <span>

#include "rulenav/mapping/detail/constants.h"
#include "rulenav/mapping/detail/keyframe.h"

namespace rulenav::mapping {

/// A belief over the way that a sign's face points. One view of its width leaves two answers, and
/// both are kept. A one-way arrow has two faces: this is the one on which it points right.
class Facing {
 public:
  Facing() { smoothed_.fill(1); }
  /// From how wide it looked in `views`, and from the keyframes that did not find it. `size` is its
  /// height in metres.
  Facing(std::span<const Keyframe> views, std::span<const Keyframe> keyframes, Vec2 position,
         double size, bool is_arrow, const Constants& constants);

  /// How much likelier than by chance it is that the sign was put up to face that way.
  double fit(Vec2 normal) const;
  /// How much likelier than for any sign it is that this one looks so, along that line of sight.
  /// `rightwards` is for an arrow.
  double fit_of_view(Vec2 direction, double aspect, std::optional<bool> rightwards) const;
  Heading likeliest() const;
  Heading likeliest(const std::function<double(Heading)>& prior) const;
  /// The chance that a real sign would have been missed as often as this one was.
  double chance_of_its_misses() const { return misses_; }

 private:
  static constexpr int kBins = 36;
  using Bins = std::array<double, kBins>;

  static const std::array<Vec2, kBins>& normals();
  static Bins by_shape(std::span<const Keyframe> keyframes, bool is_arrow,
                       const Constants& constants);
  static Bins by_misses(std::span<const Keyframe> keyframes, Vec2 position, double size,
                        bool is_arrow, const Constants& constants);

  Bins smoothed_{};
  double misses_ = 1;
};

}  // namespace rulenav::mapping
