#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/osm/surveyed_signs.h"

namespace rulenav::siting {

/// Few surveyed signs record their facing, so this turns each to the nearest traffic for which the
/// code makes it say what the map does. Its `regulation` is then that reading, and it has no design
/// or height yet. One that does not bind the traveller has none. Any other is left out. Level 1 has
/// the map's rules link by link, and `map` closes streets without access all along.
std::vector<Sign> read_survey(std::span<const osm::SurveyedSign> survey, const Benchmark& benchmark,
                              const StreetPlan& plan, const MoveMask& map);

}  // namespace rulenav::siting
