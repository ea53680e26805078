// Two readings of what the signs forbid. They err in different places, so the association blends
// them.

#pragma once

#include "rulenav/association/association.h"

namespace rulenav::association {

struct NetworkRisk : MoveRisk {
  double any_real = 0;  ///< The chance that some sign which it was told of is there.
};

/// A small network weighs where each sign stands among the streets.
NetworkRisk by_the_network(const Surroundings& around, const Stay& stay, ExitIndex exit);

/// The highway code, applied to the map's own streets and to samples of where each sign stands and
/// which way it faces. An unexplored exit is taken to run straight on.
double chance_by_the_code(const Surroundings& around, const Stay& stay, ExitIndex exit);

/// What the blend weighs: their log odds, which stay finite, and 1.
std::array<double, 3> terms_of(double by_the_network, double by_the_code);

}  // namespace rulenav::association
