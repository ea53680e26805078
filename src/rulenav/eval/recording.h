#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rulenav/eval/outcome.h"

namespace rulenav {

/// What another tool's agent did in one episode: its path, or else its actions.
struct Recording {
  std::size_t episode = 0;  ///< Index in the list of episodes.
  std::vector<NodeId> path;
  std::vector<Action> actions;
  std::optional<Heading> start_heading;
  std::vector<std::string> labels;  ///< If it is a run of our own.
};

/// Reads lines with `id` and either `path` or `actions`, or one of VELMA's result files. Of a run
/// that has both, the strict protocol takes the path, and the release's the actions that it counts.
std::vector<Recording> read_recordings(const TextFile& file, const Graph& graph,
                                       std::span<const Episode> episodes,
                                       const WalkOptions& options);

/// `heading` serves if the recording gives none. Actions are not capped unless the options say so:
/// the tool that made them had its own cap.
Outcome replay(const Recording& recording, const Graph& graph, const Rules& rules,
               WalkOptions options, NodeId start, Heading heading);

}  // namespace rulenav
