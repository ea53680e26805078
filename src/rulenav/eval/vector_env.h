#pragma once

#include "rulenav/agents/teacher.h"
#include "rulenav/eval/level_run.h"
#include "rulenav/eval/policy_view.h"

namespace rulenav {

/// Many rollouts that step together, for reinforcement learning. After each call its columns hold
/// one entry a rollout. The run must outlive it.
class VectorEnv {
 public:
  static constexpr std::size_t kActions = names_of(Action{}).size();

  struct Columns {
    std::vector<std::int64_t> episode;  ///< Index in the run's episodes.
    std::vector<std::int64_t> exits;
    std::vector<std::int64_t> moved;  ///< 1 if the last action was a move.
    std::vector<float> turn;          ///< Of the last action, from -1 to 1. Right is positive.
    std::vector<std::uint32_t> node;
    std::vector<double> heading;
    std::vector<double> reward;  ///< 1 for ending at the goal or beside it.
    std::vector<double> cost;    ///< Violations, those of a detour too.
    std::vector<std::uint8_t> terminated;
    std::vector<std::uint8_t> truncated;
    std::vector<std::uint8_t> intervened;
    /// Ground truth, kActions a rollout: 1 for each action that the dialect has and no rule
    /// forbids.
    std::vector<std::int8_t> mask;
    std::vector<std::int64_t> run;          ///< Index in the mix.
    std::vector<std::int64_t> last_action;  ///< Counting from 1. It is 0 at the start.
    // These are empty unless the extras ask for them.
    std::vector<PolicyView> view;
    /// Links by which the last action came nearer to the goal, over the route's length.
    std::vector<double> progress;
    std::vector<std::int64_t> teacher;  ///< Ground truth: its next action.
  };

  /// One of several levels of a benchmark, whose runs have the same episodes.
  struct Share {
    const LevelRun* run;
    double weight = 1;
  };
  struct Extras {
    bool view = false;
    bool progress = false;
    bool teacher = false;
  };

  VectorEnv(const LevelRun& run, std::size_t size, std::uint64_t seed);
  /// Each episode draws its level by the weights.
  VectorEnv(std::vector<Share> mix, std::size_t size, std::uint64_t seed, Extras extras);

  /// Begins the given episodes, or else random ones.
  void reset(std::span<const std::int64_t> episodes = {});
  /// The same for the rollouts with these indices alone.
  void reset_some(std::span<const std::int64_t> indices,
                  std::span<const std::int64_t> episodes = {});
  void reseed(std::uint64_t seed) { random_ = Random(seed, "fleet"); }
  /// A rollout that ended at the last step ignores its action, and begins a random episode.
  void step(std::span<const std::int64_t> actions);

  std::size_t size() const { return columns_.episode.size(); }
  const Columns& columns() const { return columns_; }
  const Rollout& rollout(std::size_t index) const { return rollouts_.at(index); }
  const LevelRun& run_of(std::size_t index) const { return *mix_[columns_.run.at(index)].run; }

 private:
  /// Draws its level, and its episode unless that is given.
  void choose(std::size_t index, std::optional<std::int64_t> episode = {});
  Rollout begin(std::size_t index);
  void advance(std::size_t index, Action action);
  void observe(std::size_t index);

  std::vector<Share> mix_;
  const LevelRun* run_;  ///< The first.
  Extras extras_;
  Random random_;
  std::vector<Rollout> rollouts_;
  std::vector<std::optional<Teacher>> teachers_;
  /// For the progress of one rollout.
  struct WayToGo {
    std::shared_ptr<const DistancesTo> distances;
    Hops links = 0;
    double links_of_route = 1;
  };
  std::vector<WayToGo> ways_;
  Columns columns_;
};

}  // namespace rulenav
