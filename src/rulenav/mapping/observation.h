// All that a shield is given. Nothing here, or in any header that it includes, can name a node, the
// graph, the route or a posting.

#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "rulenav/core/odometry.h"
#include "rulenav/rules/sighting.h"

namespace rulenav {

/// One place, seen on arrival, before any turn on the spot.
struct Observation {
  std::vector<double> exits;  ///< Degrees clockwise from the way the robot faces.
  std::optional<ExitIndex> way_back;
  std::optional<Motion> motion;  ///< None at the start.
  Sighting sighting;
};

/// As in "look 90 degrees to the left".
inline std::string where_to_look(double turn) {
  const long degrees = std::lround(std::abs(turn));
  if (degrees == 0) return "look ahead";
  if (degrees == 180) return "look behind";
  return "look " + std::to_string(degrees) + " degrees to the " + (turn < 0 ? "left" : "right");
}

inline std::string why_not_seen(const BlindSpot& spot) {
  return (spot.cause.empty() ? "the exit is out of view" : spot.cause) + "; " +
         where_to_look(spot.turn);
}

/// A place on a map, and the map's number for each exit that was observed there.
struct MapPlace {
  std::size_t place = 0;
  std::vector<ExitIndex> exits;
};

/// An observation, and what its signs forbid.
struct Situation : Observation {
  ExitSet closed;  ///< Whichever way one comes.
  ExitSet banned;  ///< To those who come this way.
  UTurns u_turns = UTurns::kAnywhere;
  MapPlace on_the_map;  ///< If the sighting has streets.

  bool is_barred_u_turn(ExitIndex exit) const {
    return u_turns == UTurns::kJunctions && exit == way_back &&
           is_mid_block(exits.size(), exit, closed | banned);
  }
  bool allows(ExitIndex exit) const {
    return !closed[exit] && !banned[exit] && !is_barred_u_turn(exit);
  }
};

}  // namespace rulenav
