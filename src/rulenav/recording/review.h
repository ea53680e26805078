#pragma once

#include "rulenav/core/json.h"
#include "rulenav/osm/road_map.h"

namespace rulenav {

/// What some drives found, for someone to check. Signs that ask for the same edit are one finding.
struct Review {
  Json page;  ///< What report/review.js draws.
  // Empty unless the map is an editable one, and some finding would change it.
  std::string josm_file;
  std::string maproulette_tasks;
  std::vector<std::string> edits;  ///< In words.
  std::vector<std::string> warnings;
};

/// Each of `drives` is a folder of `watch`, or a file of signs. Verdicts are given afresh, by the
/// map.
Review review(std::span<const fs::path> drives, const Catalogue& catalogue,
              const osm::RoadMap* map);

}  // namespace rulenav
