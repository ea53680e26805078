#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "rulenav/benchmark/criticality.h"
#include "rulenav/benchmark/signage.h"
#include "rulenav/benchmark/styles.h"
#include "rulenav/rules/catalogue.h"
#include "rulenav/rules/sign.h"

namespace rulenav {

/// Levels with signs. Level 0 has none.
inline constexpr int kLevels = 4;

/// The share of routes that meet a sign, at Levels 1 to 4.
inline constexpr std::array<double, kLevels> kRoutesMeetingSign{0.3144, 0.51, 0.71, 0.9113};
inline constexpr double kShareTolerance = 0.02;
/// The share of signs that restrict a manoeuvre.
inline constexpr double kRestrictingSigns = 0.6;
/// The least share of reference routes that are illegal at the top level.
inline constexpr double kIllegalRoutesAtTop = 0.6;

/// With Mix::kJunctions, the least share of blocked moves that are turns at junctions.
inline constexpr double kLeastBlockedTurns = 0.5;

struct LevelOptions {
  Traveller traveller = Traveller::kCar;
  std::uint64_t seed = 0;
  std::size_t max_draws = 200;  ///< Of a level that misses its shares.
  Mix mix = Mix::kPaper;
  UTurns u_turns = UTurns::kAnywhere;
  /// With it, turns go from arm to arm, each rule can be signed beyond doubt, and none makes a
  /// trap. Without it, they are the paper's rules, for the fixed stand.
  const Signage* signage = nullptr;
};

/// The signs of Levels 1 to 4, from the quartiles of `ranking`, lowest first. Every episode stays
/// solvable. Where the graph cannot give the shares above, it comes as near as it can.
std::array<std::vector<Sign>, kLevels> build_levels(const Graph& graph,
                                                    std::span<const Episode> episodes,
                                                    std::span<const Criticality> ranking,
                                                    const Catalogue& catalogue,
                                                    const LevelOptions& options = {});

}  // namespace rulenav
