#pragma once

#include "rulenav/osm/road_map.h"

namespace rulenav::app {

/// An extract, as one that can be edited, or else a benchmark. None for an empty path.
std::optional<osm::RoadMap> read_map_to_review(const fs::path& path,
                                               std::optional<Traveller> traveller);

/// Refuses a folder in which `write_review` would replace a file that is not its own.
void check_review_folder(const fs::path& out);

/// Writes the page and any edits, and prints what they are.
void write_review(std::span<const fs::path> drives, const Catalogue& catalogue,
                  const osm::RoadMap* map, const fs::path& out, std::FILE* words);

}  // namespace rulenav::app
