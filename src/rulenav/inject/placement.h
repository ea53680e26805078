#pragma once

#include "rulenav/core/names.h"
#include "rulenav/core/parallel.h"
#include "rulenav/core/shard.h"
#include "rulenav/inject/mixture.h"
#include "rulenav/inject/placement_search.h"

namespace rulenav {

inline constexpr std::size_t kMaxAttempts = 3;

/// With any status but kStands, the sign is removed from the rules.
enum class PlacementStatus : std::uint8_t { kStands, kRejected, kNoPlace, kNoPanorama };
constexpr Names<4> names_of(PlacementStatus) {
  return {"stands", "rejected", "no-place", "no-panorama"};
}

/// What became of one planned sign.
struct PlacedSign {
  Sign planned;
  PlacementStatus fate = PlacementStatus::kNoPlace;
  std::vector<PlacementAttempt> takes;  ///< Its attempts. If it stands, the last one passed.
  std::string problem;                  ///< Why its panorama could not be read.

  Sign standing() const;
  bool moved() const;
};

struct Placement {
  std::vector<PlacedSign> signs;
  /// Fitted to the alignment scores of the first attempts.
  std::optional<Mixture> mixture;

  bool passes(const PlacementAttempt& attempt) const;
};

/// Only one shard's first attempts, which are most of the work, for the journal to keep.
void make_first_attempts(const Graph& graph, std::span<const Sign> planned,
                         const PlacementSearch& search, Shard shard, const Progress& progress = {});

/// Tries each sign in up to kMaxAttempts spots, until one passes. None from the fixed stand
/// clashes with another.
/// The result does not depend on the number of threads.
Placement place_signs(const Graph& graph, std::span<const Sign> planned,
                      const PlacementSearch& search, const Progress& progress = {});

}  // namespace rulenav
