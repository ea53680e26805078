#pragma once

#include "rulenav/sim/landmark_plan.h"

namespace rulenav {

/// What a person takes for one intersection, or for a light in mid-block. A graph may have several
/// nodes there.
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

/// The way that the street runs which leaves `from` by `next`. Near a junction, the links of a
/// graph of photographs are short, and point anywhere.
Heading street_heading(const Graph& graph, NodeId from, NodeId next);

/// Those after the route's first node.
std::vector<Crossing> crossings_on(const LandmarkPlan& plan, std::span<const NodeId> route);

/// The route, and up to `moves` more along the straightest exits.
std::vector<NodeId> continued_straight(const Graph& graph, std::span<const NodeId> route,
                                       int moves);

}  // namespace rulenav
