#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/osm/real_rules.h"
#include "rulenav/sim/episode_generator.h"

namespace rulenav::osm {

/// It points into the extract.
struct Import {
  /// Level 1 has the map's rules, link by link, at the fixed stand. There are no episodes yet.
  Benchmark benchmark;
  RealRules rules;
  std::vector<std::string> street_names;  ///< By link.
  Source source;
};

Import import_map(const Extract& extract, Traveller traveller, UTurns u_turns = UTurns::kAnywhere);

/// Routes that are blind to the rules. Each is solvable under the map's rules and under Level 1 as
/// it now is, and makes none of the `avoided` moves. Unless signs are at the fixed stand, none has
/// a trap.
void add_episodes(Import& import, const EpisodeOptions& options,
                  std::span<const Regulation> avoided = {});

}  // namespace rulenav::osm
