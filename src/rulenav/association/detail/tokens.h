#pragma once

#include "rulenav/association/surroundings.h"

namespace rulenav::association {

/// What the network is told of one move: a row of features for the move, for each sign that may
/// bear on it, and for each link nearby. They are as seen by one who faces the exit, and are
/// mirrored where traffic keeps left. Whoever changes them must train the network again.
struct Tokens {
  static constexpr int kLinkFeatures = 16;

  std::vector<float> move;
  std::vector<float> signs;
  std::vector<float> links;
  std::vector<std::size_t> ids;  ///< Of the signs.
  double any_real = 0;           ///< The chance that some sign of these binds anyone to anything.
};

/// They are empty if no sign may bear on the move.
Tokens tokens_of(const Surroundings& surroundings, const Stay& stay, ExitIndex exit);

}  // namespace rulenav::association
