// Holds what a shield believed against the ground truth, after the episode.

#pragma once

#include "rulenav/eval/outcome.h"

namespace rulenav {

/// The exits that signs forbid at each index of a path.
std::vector<ExitSet> forbidden_along(std::span<const NodeId> path, const Graph& graph,
                                     const Rules& rules);

/// Marks which of its `risks` were moves that are forbidden.
void judge_beliefs(Outcome& outcome, const Graph& graph, const Rules& rules);

/// For a shielded episode that did not reach its goal legally.
Cause cause_of_loss(const Outcome& outcome, const Graph& graph, const Rules& rules,
                    const Episode& episode);

}  // namespace rulenav
