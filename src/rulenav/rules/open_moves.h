#pragma once

#include "rulenav/rules/move_mask.h"
#include "rulenav/rules/regulation.h"

namespace rulenav {

struct Move {
  LinkId approach;  ///< None if it does not matter how one came.
  LinkId link;

  auto operator<=>(const Move&) const = default;
};

/// Whether the link is closed, or leads into a street that is closed at its mouth.
bool is_shut(const Graph& graph, const MoveMask& mask, LinkId link);

/// Of the moves that a regulation spells out, those that a mask leaves open. A turn is open if one
/// can come by its approach, cross to its link without turning round on the way, and go on.
std::vector<Move> open_moves(const Graph& graph, const MoveMask& mask,
                             const Regulation& regulation);

}  // namespace rulenav
