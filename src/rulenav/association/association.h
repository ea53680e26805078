// Which moves the signs of a robot's map forbid. It is the one place where that is decided.

#pragma once

#include <functional>

#include "rulenav/association/surroundings.h"

namespace rulenav {

struct MoveRisk {
  double chance = 0;                 ///< That the move is forbidden.
  double closed = 0;                 ///< The part of that which holds whichever way one comes.
  std::optional<std::size_t> cause;  ///< The id of the sign that has most to do with it.

  bool is_closure() const { return 2 * closed >= chance; }
};

/// Of leaving by an exit of the stay's place. It blends a small network with the highway code: see
/// docs/shield.md. It gives the same result on every processor.
MoveRisk risk_of_move(const Surroundings& surroundings, const Stay& stay, ExitIndex exit);

using Association = std::function<decltype(risk_of_move)>;

}  // namespace rulenav
