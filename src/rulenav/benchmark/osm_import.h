#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/osm/real_rules.h"
#include "rulenav/sim/episode_generator.h"

namespace rulenav::osm {

struct Import {
  Benchmark benchmark;
  RealRules rules;
};

/// The map's streets, with its rules as Level 1, signed at the fixed stand. Each route is a
/// shortest one from a junction to a junction, blind to the rules, and has a legal solution.
Import import_map(const Extract& extract, Traveller traveller, const EpisodeOptions& options = {},
                  UTurns u_turns = UTurns::kAnywhere);

}  // namespace rulenav::osm
