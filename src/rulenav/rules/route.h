#pragma once

#include "rulenav/rules/rules.h"

namespace rulenav {

/// A forbidden move on some way.
struct BlockedMove {
  LinkId arrival;  ///< None at the start.
  LinkId link;
  const Rule* rule = nullptr;  ///< None for a U-turn where there may be none.
};

double metres_along(const Graph& graph, std::span<const LinkId> links);

/// By link of a walk: why it is forbidden, if it is. The walk may go on from an earlier one.
std::vector<std::optional<BlockedMove>> blocked_moves(const Graph& graph, const Rules& rules,
                                                      std::span<const LinkId> links,
                                                      LinkId came_by = {}, Trail trail = {});

}  // namespace rulenav
