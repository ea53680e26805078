#pragma once

#include "rulenav/mapping/detail/claims.h"

namespace rulenav::mapping {

/// From this share of the threshold on, a move is in doubt.
inline constexpr double kDoubtfulFrom = 0.4;

/// By place.
using ClaimsByPlace = std::vector<std::vector<Claim>>;

/// What the claims of all signs say of one move.
struct MoveRisk {
  double chance = 0;
  bool closed = false;  ///< Mostly whichever way one comes.
  std::optional<Claim> cause;
};

/// A stay at a place. Its exits are in the order in which they were observed.
struct Stay {
  StreetMemory::Stance stance;
  bool approached = false;       ///< The robot came from somewhere, so turn signs bind it.
  std::vector<ExitIndex> exits;  ///< As the memory numbers them.
  std::vector<Manoeuvre> manoeuvres;
};

/// Shifts an arrow's shares towards the streets that other signs show to be one-way as it points,
/// and away from those that they contradict. `places` are those of its claims.
void heed_other_signs(std::size_t arrow, std::span<const StreetMemory::PlaceIndex> places,
                      const StreetMemory& memory, ClaimsByPlace& claims,
                      const Constants& constants);

/// `threshold` is the chance from which a move is refused.
std::vector<MoveRisk> risks_of(const Stay& stay, const StreetMemory& memory,
                               const ClaimsByPlace& claims, const Constants& constants,
                               double threshold);

}  // namespace rulenav::mapping
