#pragma once

#include "rulenav/sim/landmark_plan.h"

namespace rulenav {

/// A route's way through an intersection, or past a light in mid-block.
struct Crossing {
  std::size_t first = 0;  ///< Indices into the route.
  std::size_t last = 0;
  double turn = 0;  ///< Degrees to the right.
  bool has_light = false;
  bool has_left = false;  ///< Streets, as one arrives.
  bool has_right = false;
  bool has_ahead = false;
  /// The route goes on, and not by the exit that is straight ahead.
  bool turns = false;
  /// "sharp " or "slight ", where another street leaves on the same side.
  std::string_view grade;

  bool is_junction() const { return has_left || has_right; }
};

/// Those after the route's first node.
std::vector<Crossing> crossings_on(const LandmarkPlan& plan, std::span<const NodeId> route);

/// The route, and up to `moves` more along the straightest exits.
std::vector<NodeId> continued_straight(const Graph& graph, std::span<const NodeId> route,
                                       int moves);

}  // namespace rulenav
