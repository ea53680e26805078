#pragma once

#include "rulenav/mapping/street_memory.h"
#include "rulenav/shield/planner.h"

namespace rulenav::exploring {

/// Where a detour may end, as far as the memory knows. Prices are in metres. The memory must
/// outlive it, and must not change.
class DetourTarget {
 public:
  using Stance = StreetMemory::Stance;
  using PlaceIndex = StreetMemory::PlaceIndex;

  /// `blocked` is the place of the conflict with the forbidden exit. `hurry` is 1 at first, and
  /// grows with the moves that detours have taken.
  DetourTarget(const StreetMemory& memory, Stance blocked, Closures closures, double step,
               double hurry);

  /// Metres right of and along the forbidden exit.
  Vec2 offset_of(PlaceIndex place) const;
  Vec2 direction_of(PlaceIndex place, ExitIndex exit) const;

  /// The unexplored exit behind which the target lies, unless the target is known.
  const std::optional<Stance>& open_end() const { return open_end_; }
  /// What remains to be paid on coming in by that exit.
  double price_at_open_end() const;
  /// If the policy could resume from there.
  std::optional<double> price_of_handing_back(const Stance& stance) const;

 private:
  /// From 0 to 1: how well an unexplored exit lines up with the open end.
  double fit_of(PlaceIndex place, ExitIndex exit) const;
  /// Between the open end and that place. It is 1 if one is known.
  double chance_of_a_junction_before(PlaceIndex place) const;
  std::optional<double> price_on_known_street(PlaceIndex place) const;

  const StreetMemory* memory_;
  Stance blocked_;
  Heading ahead_;
  bool seeks_junction_;
  double step_;
  double hurry_;
  std::vector<Stance> street_;  ///< What is known of the forbidden street, up to its next junction.
  std::optional<Stance> open_end_;
  std::vector<int> moves_;  ///< From the open end, or the conflict.
};

}  // namespace rulenav::exploring
