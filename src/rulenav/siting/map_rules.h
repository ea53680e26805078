#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/osm/access.h"
#include "rulenav/osm/surveyed_signs.h"

namespace rulenav {

/// What became of a map's rules and signs.
struct MapAccount {
  /// The rules that the level leaves out, and beside them the reasons.
  std::vector<Regulation> listed;
  std::vector<std::string_view> reasons;
  std::size_t surveyed = 0;  ///< Signs that stand where they were found.
  std::size_t binding = 0;   ///< Those of them that bind the traveller.
};

/// Level 1 has a map's rules, link by link, and `closures` is by link. This rewrites them as a
/// driver is told of them: one-way streets, roundabouts, closures from where a sign can stand, and
/// turns from arm to arm. It leaves out what no sign can express, and what would make a trap.
MapAccount regulate_for_drivers(Benchmark& benchmark, std::span<const osm::Closure> closures,
                                std::span<const osm::SurveyedSign> survey = {});

/// Why the level does not forbid that way through a junction, or empty if it is not listed.
std::string_view reason_for_leaving_out(const MapAccount& account, const Graph& graph,
                                        std::span<const LinkId> way);

Json listed_rules(const MapAccount& account, const Graph& graph);

}  // namespace rulenav
