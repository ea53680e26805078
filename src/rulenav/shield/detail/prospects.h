// What `explore` guesses of the streets that it has not seen.

#pragma once

#include <array>

#include "rulenav/inference/transformer.h"
#include "rulenav/shield/detail/detour_target.h"

namespace rulenav::exploring {

/// What its network is told, as seen along the closed street. Whoever changes the features must
/// train it again.
struct DetourTokens {
  /// Of each kind, so many features come first that change their sign in a mirror.
  static constexpr std::array<std::size_t, 3> kSided{2, 3, 4};

  /// Those of the detour, of its places and of their unexplored exits.
  std::array<std::vector<float>, 3> features;
  std::vector<PlaceIndex> places;
  std::vector<Stance> exits;
};

struct Prospects {
  /// By place: the chance that the policy meant to pass there.
  std::vector<double> on_its_way;
  /// By exit: the shortest legal way from there to the target.
  std::vector<double> metres;
};

DetourTokens tokens_of(const StreetMemory& memory, const Conflict& conflict,
                       const DetourTarget& target);

/// By the built-in network, unless another is given.
Prospects guess_prospects(const DetourTokens& tokens, const Transformer* network = nullptr);

}  // namespace rulenav::exploring
