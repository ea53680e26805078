#pragma once

#include "rulenav/artwork/cutout.h"
#include "rulenav/sim/clutter.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// How vans and decoys look.
class ClutterProps {
 public:
  explicit ClutterProps(std::uint64_t seed);

  /// Those near the eye, the farthest first. They point into this object.
  std::vector<Cutout> near(const Clutter& clutter, const StreetPlan& view, Vec2 eye) const;

 private:
  std::vector<std::pair<Texture, Texture>> vans_;  ///< The side and the back.
  std::vector<Texture> emblems_;
  Texture post_;
};

}  // namespace rulenav
