#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "rulenav/core/json.h"
#include "rulenav/metrics/bootstrap.h"

namespace rulenav {

struct ScoredEpisode {
  std::string id;
  std::string start;  ///< Tells it from another set's episode of that id.
  Scores scores;
};

/// What tables and comparisons need of a finished run.
struct RunResults {
  std::string name;
  nlohmann::json options;
  std::vector<std::string> labels;
  std::string graph;  ///< Fingerprints, as is the next.
  std::string routes;
  PerMetric<Estimate> metrics;
  std::vector<ScoredEpisode> episodes;

  /// As text. Empty if the run has no such option.
  std::string option(const std::string& key) const;
  /// Its agent, its shield, and any reader of the caller's own.
  std::string parts() const;
};

RunResults read_results(std::string name, const TextFile& summary, const TextFile& episodes);
RunResults read_results(const fs::path& run);

/// The finished runs that a folder stands for: itself, or those in it or in its `runs`.
std::vector<fs::path> runs_in(const fs::path& folder);

/// Of all those, each once. Refuses a folder that has none.
std::vector<RunResults> read_results_in(std::span<const fs::path> folders);

/// As a reader sees it: "Legal TC".
std::string_view title_of(Metric metric);
/// To one decimal, in percent, but for SPD.
std::string figure_of(Metric metric, double value);

}  // namespace rulenav
