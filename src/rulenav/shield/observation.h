// All that a shield is given. Nothing here, or in any header that it includes, can name a node, the
// graph, the route or a posting.

#pragma once

#include <optional>
#include <vector>

#include "rulenav/core/exits.h"
#include "rulenav/core/geometry.h"
#include "rulenav/rules/sighting.h"

namespace rulenav {

/// What odometry reports of one move.
struct Motion {
  ExitIndex exit = 0;  ///< Of the previous observation.
  Vec2 shift;          ///< Metres right and ahead, as the robot faced before the move.
  double turn = 0;     ///< Degrees clockwise.
  double error = 0;    ///< The standard deviation of `shift`, in metres along each axis.
};

/// One place, seen on arrival, before any turn on the spot.
struct Observation {
  std::vector<double> exits;  ///< Degrees clockwise from the way the robot faces.
  std::optional<ExitIndex> way_back;
  std::optional<Motion> motion;  ///< None at the start.
  Sighting sighting;
};

/// An observation, and what its signs forbid.
struct Situation : Observation {
  ExitSet closed;  ///< Whichever way one comes.
  ExitSet banned;  ///< To those who come this way.

  bool allows(ExitIndex exit) const { return !closed[exit] && !banned[exit]; }
};

/// Dead reckoning. Its north is wherever the robot first faced.
struct Pose {
  Vec2 position;
  Heading facing;
  double variance = 0;  ///< Gathered since the start, in square metres. It only grows.

  void advance(const Motion& motion) {
    position = position + world_from_body(motion.shift, facing);
    facing = facing.turned(motion.turn);
    variance += motion.error * motion.error;
  }
};

}  // namespace rulenav
