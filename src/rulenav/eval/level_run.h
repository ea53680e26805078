#pragma once

#include "rulenav/core/lru_cache.h"
#include "rulenav/eval/run.h"
#include "rulenav/eval/run_folder.h"
#include "rulenav/streets/distances.h"

namespace rulenav {

/// Those that its `limit`, `sample` and `shard` leave, in the benchmark's order. A larger sample of
/// the same seed holds a smaller one. Refuses a shard that has none.
std::vector<Episode> episodes_of_run(const Benchmark& benchmark, const RunOptions& options);

/// All of a run but its folder, so that any process can play any of its episodes. Safe to share
/// between threads. The benchmark must outlive it.
class LevelRun {
 public:
  LevelRun(const Benchmark& benchmark, const RunOptions& options,
           const SightMaker& make_sight = {});

  const EpisodeRunner& runner() const { return runner_; }
  std::span<const Episode> episodes() const { return episodes_; }
  const std::vector<std::string>& labels() const { return labels_; }
  Setting setting() const;
  RunIdentity identity() const;

  Scores score(std::size_t episode, const Trace& trace) const;
  /// The latest 256 MB of them are kept.
  std::shared_ptr<const DistancesTo> distances_to_goal(std::size_t episode) const;
  /// Its line of episodes.jsonl.
  std::string line_of(std::size_t episode, const Outcome& outcome) const;

 private:
  const Benchmark* benchmark_;
  std::vector<Episode> episodes_;
  EpisodeRunner runner_;
  Scorer scorer_;
  std::vector<std::string> labels_;
  using GoalDistances = LruCache<std::shared_ptr<const DistancesTo>>;
  std::shared_ptr<GoalDistances> goal_distances_;
};

}  // namespace rulenav
