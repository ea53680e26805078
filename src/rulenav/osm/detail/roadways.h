#pragma once

#include "rulenav/osm/network.h"

namespace rulenav::osm {

/// By link: widths, layers and roundabouts, from the tags of its way.
std::vector<Roadway> roadways_of(const Network& network);

}  // namespace rulenav::osm
