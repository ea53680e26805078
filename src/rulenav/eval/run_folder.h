#pragma once

#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "rulenav/eval/scene.h"
#include "rulenav/eval/summary.h"

namespace rulenav {

inline constexpr std::string_view kRunSummaryFile = "summary.json";
inline constexpr std::string_view kRunEpisodesFile = "episodes.jsonl";
inline constexpr std::string_view kRunSceneFile = "map.json";

/// What decides a run's results. Only a run with the same identity may resume another.
struct RunIdentity {
  std::string command;  ///< "run" or "score".
  Json options;
  Json inputs;  ///< Fingerprints.
  std::vector<std::string> labels;
  /// See `benchmark_json`. It is only recorded, so that a run resumes after its benchmark has
  /// moved.
  Json benchmark;
  /// False if it runs code of the caller's, which may have changed since the earlier episodes.
  bool may_resume = true;
};

/// The names of the options, inputs and versions in which two stored runs differ, and "labels" if
/// those do. Each is a summary.json, or the first line of a journal.
std::vector<std::string> differences_between(const TextFile& first, const TextFile& second);

/// The fingerprints of a setting, for RunIdentity::inputs.
Json inputs_of(const Setting& setting);

/// Refuses a folder in which a run would replace a file that is edited, or is no run's.
void check_run_destination(const fs::path& folder);

/// The folder of a run in progress. Finished episodes go to a journal at once, so that a kill loses
/// none; the run's own files appear at the end.
class RunFolder {
 public:
  /// Takes up the episodes of an earlier run with this identity. One with another identity is
  /// refused unless `overwrite`, which starts afresh; earlier scores, being cheap, always give way.
  RunFolder(const fs::path& folder, RunIdentity identity, bool overwrite);

  /// Produces the lines of the episodes that are still missing, on all cores, then writes the run.
  Summary complete(const Setting& setting, const std::function<std::string(std::size_t)>& line_of,
                   const Progress& progress);

  /// The same in three steps. `resume` gives the indices of the missing episodes, and `add`, which
  /// is safe to call from several threads, takes the line of each.
  std::vector<std::size_t> resume(const Setting& setting);
  void add(std::size_t episode, std::string line);
  Summary finish(const Setting& setting);

  const fs::path& path() const { return folder_; }

 private:
  Json identity_json() const;
  bool holds_same_run(const TextFile& description) const;
  void take_up_earlier_run();
  void take_up(const TextFile& lines);
  Summary write_results(const Setting& setting, const TextFile& lines) const;

  fs::path folder_;
  FolderLock lock_;
  RunIdentity identity_;
  std::map<std::string, std::string> finished_;  ///< Lines by episode id.
  std::vector<std::string> lines_;               ///< In the order of the episodes.
  std::ofstream journal_;
  std::mutex mutex_;
};

}  // namespace rulenav
