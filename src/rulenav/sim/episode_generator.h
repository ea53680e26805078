#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rulenav/core/random.h"
#include "rulenav/sim/episode.h"

namespace rulenav {

struct EpisodeOptions {
  int count = 400;
  int min_moves = 30;  ///< A graph too small for that gets its longest routes, and a warning.
  int max_moves = 45;
  std::uint64_t seed = 0;
};

/// Refuses options that are out of range.
void check_episode_options(const EpisodeOptions& options);

/// Shortest routes between random nodes, blind to any rules, with instructions. Ids count from 1.
std::vector<Episode> generate_episodes(const Graph& graph, const EpisodeOptions& options = {});

/// A shortest route of `moves` moves from `start`, or of as many as there can be.
std::vector<NodeId> random_route(const Graph& graph, NodeId start, int moves, Random& random,
                                 const std::function<bool(NodeId)>& within = {});

/// The name of a link's street; empty if it has none.
using StreetNames = std::function<std::string(LinkId)>;

/// Directions for one who starts facing along the route: junctions to pass, turns, and how far to
/// go after the last one.
std::string describe_route(const Graph& graph, std::span<const NodeId> route, Random& random,
                           const StreetNames& street_of = {});

}  // namespace rulenav
