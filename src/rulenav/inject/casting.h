#pragma once

#include "rulenav/core/names.h"
#include "rulenav/core/parallel.h"
#include "rulenav/core/shard.h"
#include "rulenav/inject/audition.h"
#include "rulenav/inject/mixture.h"

namespace rulenav {

inline constexpr std::size_t kMaxTakes = 3;

/// All but the first take a sign out of the rules.
enum class Fate : std::uint8_t { kStands, kRejected, kNoPlace, kNoPanorama };

inline constexpr Names<4> kFateNames{"stands", "rejected", "no-place", "no-panorama"};
constexpr std::span<const std::string_view> names_of(Fate /*unused*/) { return kFateNames; }

/// What became of one planned sign.
struct Casting {
  Posting planned;
  Fate fate = Fate::kNoPlace;
  std::vector<Take> takes;  ///< If it stands, the last is the one that passed.
  std::string problem;      ///< With its panorama.

  Posting standing() const;
  bool moved() const;
};

struct Cast {
  std::vector<Casting> signs;
  /// Of the scores of the first takes.
  std::optional<Mixture> mixture;

  bool passes(const Take& take) const;
};

/// Only one shard's first takes, which are most of the work, for the journal to keep.
void rehearse_signs(const Graph& graph, std::span<const Posting> planned,
                    const Auditions& auditions, Shard shard, const Progress& progress = {});

/// Auditions each sign until a take passes, at most kMaxTakes times. No two that stand clash.
/// The result does not depend on the number of threads.
Cast cast_signs(const Graph& graph, std::span<const Posting> planned, const Auditions& auditions,
                const Progress& progress = {});

}  // namespace rulenav
