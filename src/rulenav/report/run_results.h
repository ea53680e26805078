#pragma once

#include <span>

#include "rulenav/metrics/encounters.h"
#include "rulenav/metrics/intervals.h"
#include "rulenav/report/run_setup.h"

namespace rulenav {

struct ScoredEpisode {
  std::string id;
  std::string start;  ///< Tells it from another set's episode of that id.
  Scores scores;
};

/// What tables and comparisons need of a finished run.
struct RunResults {
  std::string name;
  RunSetup setup;
  std::vector<ScoredEpisode> episodes;
  std::string played;  ///< A fingerprint of which episodes those are, in any order.
  /// From the episodes, since older summaries hold intervals of another method.
  PerMetric<Estimate> metrics;
  nlohmann::json totals;
  std::optional<Encounters> by_rule;  ///< Older runs, and the release's protocol, have none.

  /// One of the totals. 0 if the run has none such.
  std::size_t total(const std::string& key) const;
  /// What else its figures must be read with, such as how many episodes had no run.
  std::vector<std::string> remarks() const;
};

RunResults read_results(std::string name, const TextFile& summary, const TextFile& episodes);
RunResults read_results(const fs::path& run);

/// The finished runs that a folder stands for: itself, or those in it or in its `runs`.
std::vector<fs::path> runs_in(const fs::path& folder);

/// Of all those, each once. Refuses a folder that has none.
std::vector<RunResults> read_results_in(std::span<const fs::path> folders);

/// The runs that may share a table, as indices: those of one task, at any level, on the same
/// episodes. `also` may keep others apart.
std::vector<std::vector<std::size_t>> comparable_groups(
    std::span<const RunResults> runs,
    const std::function<bool(const RunResults&, const RunResults&)>& also = {});

/// Their suite, and every way in which one of them departs from it.
std::string suite_text(std::span<const RunResults> runs);
/// The suite, data set, pictures, siting, conditions and protocol of runs that may share a table.
std::string task_text(std::span<const RunResults> runs);
inline std::string task_text(const RunResults& run) { return task_text({&run, 1}); }

/// As a reader sees it: "Legal TC".
std::string_view title_of(Metric metric);
std::string_view title_of(RuleKind kind);
/// As "12.5 (1 of 8)". A dash if none was met.
std::string figure_of(const EncounterCount& count);
/// To one decimal, in percent, but for SPD. A dash if it is not scored.
std::string figure_of(Metric metric, double value);

}  // namespace rulenav
