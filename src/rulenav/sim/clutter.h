#pragma once

#include <array>

#include "rulenav/rules/sign.h"
#include "rulenav/streets/point_grid.h"

namespace rulenav {

/// A box that is parked by the kerb.
struct Van {
  static constexpr double kLength = 5.6;
  static constexpr double kWidth = 2;

  Vec2 centre;
  Heading ahead;
  double height = 0;
  std::size_t look = 0;
  NodeId node;  ///< Near it, and on its layer.

  /// Clockwise from the front left.
  std::array<Vec2, 4> corners() const;
  /// Whether it blocks the line between two points, each with its height.
  bool hides(Vec2 eye, double eye_height, Vec2 point, double point_height) const;
};

/// A clock or a shop's disc, on a pole where a sign could stand.
struct Decoy {
  Vec2 position;
  Heading facing;
  double height = 0;
  double size = 0;
  std::size_t look = 0;
  NodeId node;  ///< Near it, and on its layer.
};

/// What a level's streets hold under real conditions, besides its signs.
struct Clutter {
  PointGrid<Van> vans;
  PointGrid<Decoy> decoys;
  /// Signs that forbid nothing, and stand with their backs to the traffic on their side.
  std::vector<Sign> backs;
};

}  // namespace rulenav
