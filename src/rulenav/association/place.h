#pragma once

#include <optional>
#include <vector>

#include "rulenav/core/exits.h"
#include "rulenav/core/geometry.h"

namespace rulenav {

using PlaceIndex = std::size_t;

/// Being at a place, having come in by one of its exits, or by none that is known. It also names
/// one exit of a place.
struct Stance {
  PlaceIndex place = 0;
  std::optional<ExitIndex> entry;

  auto operator<=>(const Stance&) const = default;
};

/// A spot at which a robot chooses an exit, in the frame of its map.
struct Place {
  Vec2 position;
  double variance = 0;  ///< As in Pose.
  std::vector<Heading> exits;
  std::vector<std::optional<Stance>> beyond;  ///< By exit. Nothing where it is unexplored.
  ExitSet closed;
  std::vector<float> appearance;

  bool is_junction() const { return exits.size() > 2; }
  ExitIndex exit_nearest(Heading heading) const {
    const auto angle = [&](Heading exit) { return angle_between(heading, exit); };
    return std::ranges::min_element(exits, {}, angle) - exits.begin();
  }
  /// The exit by which the street of `entry` goes on, if it does.
  std::optional<ExitIndex> straight_on(ExitIndex entry) const {
    constexpr double kWidestStraightOn = 45;
    if (exits.size() == 2) return 1 - entry;
    const Heading ahead = exits[entry].opposite();
    const ExitIndex exit = exit_nearest(ahead);
    return angle_between(exits[exit], ahead) <= kWidestStraightOn ? std::optional(exit)
                                                                  : std::nullopt;
  }
};

}  // namespace rulenav
