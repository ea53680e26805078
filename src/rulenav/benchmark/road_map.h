#pragma once

#include "rulenav/osm/road_map.h"

namespace rulenav {

/// From an extract, as `osm::read_road_map`. Or from a benchmark's folder, whose hardest level
/// gives the rules, and which must be that traveller's.
osm::RoadMap read_map_or_benchmark(const fs::path& path, std::optional<Traveller> traveller = {},
                                   std::optional<osm::VehicleSize> size = {});

}  // namespace rulenav
