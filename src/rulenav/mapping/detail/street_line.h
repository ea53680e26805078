#pragma once

#include <limits>

#include "rulenav/mapping/street_memory.h"

namespace rulenav::mapping {

/// Where a point lies beside the street that leaves a place by one exit. The street is followed as
/// far as it is known, up to its next junction, and is taken to run straight on at both ends.
struct StreetLine {
  Vec2 direction;      ///< Away from the place, where the street is nearest to the point.
  double along = 0;    ///< Metres from the place.
  double aside = 0;    ///< Metres to the right.
  double guessed = 0;  ///< Metres for which the street's course is a guess.
  std::optional<double> first_link;  ///< Its length, if it has been driven.
  double to_junction = std::numeric_limits<double>::infinity();
};

StreetLine line_from(const StreetMemory& memory, StreetMemory::PlaceIndex place, ExitIndex exit,
                     Vec2 point);
/// For a street of which only the start and the direction are known.
StreetLine line_along(Vec2 start, Vec2 direction, Vec2 point);

/// The exit by which the street of `entry` goes on, if it does.
std::optional<ExitIndex> straight_on(const Place& place, ExitIndex entry);

}  // namespace rulenav::mapping
