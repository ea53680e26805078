#pragma once

#include "rulenav/streets/graph.h"
#include "rulenav/streets/poi.h"

namespace rulenav::osm {

/// The places of an OpenStreetMap extract, or of a list as for `read_pois`. Refuses a file of which
/// none is by the graph's streets.
std::vector<Poi> read_pois_for(const Graph& graph, const fs::path& file);

}  // namespace rulenav::osm
