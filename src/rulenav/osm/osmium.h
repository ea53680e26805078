#pragma once

#include "rulenav/core/files.h"
#include "rulenav/osm/extract.h"

namespace rulenav::osm {

/// Reads .osm.pbf, or .osm with or without .gz or .bz2, through osmium-tool.
Extract read_extract(const fs::path& file, bool editable = false);

}  // namespace rulenav::osm
