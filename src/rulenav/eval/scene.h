#pragma once

#include <span>
#include <string>
#include <vector>

#include "rulenav/core/parallel.h"
#include "rulenav/rules/rules.h"
#include "rulenav/sim/episode.h"

namespace rulenav {

/// The world of one run.
struct Setting {
  const Graph& graph;
  std::span<const Episode> episodes;
  const Rules& rules;
  const Catalogue& catalogue;
};

/// The contents of a run's map.json: the routes, and the streets and signs near them and near the
/// `visited` nodes. With it a run can be drawn wherever it is copied.
std::string scene_text(const Setting& setting, std::vector<NodeId> visited);

}  // namespace rulenav
