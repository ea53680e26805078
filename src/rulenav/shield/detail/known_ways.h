#pragma once

#include <map>

#include "rulenav/mapping/street_memory.h"
#include "rulenav/shield/explore_prices.h"
#include "rulenav/shield/planner.h"

namespace rulenav::exploring {

/// The cheapest ways from the robot's place through the streets that it knows. Exits are numbered
/// as in the memory, which must outlive it.
class KnownWays {
 public:
  struct Way {
    double price = 0;
    std::optional<ExitIndex> first;  ///< None for staying here.
  };

  /// `departures` counts how often the detour has taken each exit.
  KnownWays(const StreetMemory& memory, double step, const std::map<Stance, int>& departures,
            const ExplorePrices& prices);

  const std::map<PlaceIndex, Way>& to_places() const { return to_places_; }
  /// Out by each unexplored exit.
  const std::map<Stance, Way>& out_by() const { return out_by_; }

 private:
  std::map<PlaceIndex, Way> to_places_;
  std::map<Stance, Way> out_by_;
};

}  // namespace rulenav::exploring
