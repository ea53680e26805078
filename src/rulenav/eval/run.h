#pragma once

#include <cstdint>
#include <optional>

#include "rulenav/agents/agent.h"
#include "rulenav/benchmark/benchmark.h"
#include "rulenav/core/shard.h"
#include "rulenav/eval/rollout.h"
#include "rulenav/eval/summary.h"
#include "rulenav/sensors/oracle.h"
#include "rulenav/shield/make_shield.h"

namespace rulenav {

/// A planner of the caller's, for behind the usual gate.
struct OwnPlanner {
  std::string name;
  std::function<std::unique_ptr<Planner>()> make;  ///< Called for each episode, from any thread.
};

struct RunOptions {
  int level = 0;
  AgentKind agent = AgentKind::kFollower;
  ShieldKind shield = ShieldKind::kExplore;
  SightKind sight = SightKind::kBuiltin;
  WalkOptions walk;
  StartHeading start_heading = StartHeading::kNearest;
  std::uint64_t seed = 0;
  std::optional<std::size_t> limit;  ///< Plays only the first episodes.

  OracleOptions oracle;  ///< Any other sight refuses them.
  GreedyOptions greedy;
  double odometry_noise = 0;  ///< See Sensors.
  double loop_similarity = 0.99;
  int max_detour_moves = kDefaultMaxDetourMoves;

  /// If set, it stands for `agent`. A runner keeps it alive if a shared_ptr owns it.
  const Policy* policy = nullptr;
  Shard shard;  ///< Of the episodes that `limit` and `sample` leave.
  /// By default `street` where the benchmark has real rules or limits U-turns, and else `link`.
  std::optional<Closures> closures;
  std::vector<std::string> labels;  ///< Besides those that the options earn.
  Conditions conditions = Conditions::kIdeal;
  CameraRig camera = CameraRig::kPanorama;
  /// If set, it stands for `shield`. It must outlive the run.
  const OwnPlanner* planner = nullptr;
  /// The policy may ask what the sight has read, so that looks even with the shield off.
  bool policy_reads_signs = false;
  /// What the `mapped` shield knows to be forbidden before it looks, on the benchmark's graph.
  /// A runner copies them.
  const Rules* known_rules = nullptr;
  /// Keeps the episodes that a folder holds of a planner or reader of the caller's. Nothing tells
  /// whether its code has changed, so without this they are refused.
  bool resume = false;
  /// Plays only so many episodes, of those within `limit`, drawn at random by `seed`.
  std::optional<std::size_t> sample;
  /// From the benchmark's suite, besides those that the options show: other pictures, say.
  std::vector<std::string> departures;

  bool is_shielded() const { return shield != ShieldKind::kOff || planner != nullptr; }
  bool uses_sight() const { return is_shielded() || policy_reads_signs; }

  EpisodeConditions conditions_of(const Episode& episode) const {
    return EpisodeConditions::draw(conditions, camera, seed, episode.id);
  }
  ShieldOptions shield_options(UTurns u_turns = UTurns::kAnywhere) const;
};

/// For a sight with other pictures, models or options than the defaults. See `level_sights`.
using SightMaker = std::function<std::unique_ptr<Sight>(int level)>;

/// Plays single episodes of one level. Safe to share between threads. The benchmark must outlive
/// it.
class EpisodeRunner {
 public:
  EpisodeRunner(const Benchmark& benchmark, const RunOptions& options,
                const SightMaker& make_sight = {});
  EpisodeRunner(const EpisodeRunner&) = delete;
  EpisodeRunner& operator=(const EpisodeRunner&) = delete;

  /// With the agent that the options name.
  Outcome play(const Episode& episode) const;
  Outcome play(const Episode& episode, Agent& agent) const;

  /// For a caller that plays it step by step. The runner must outlive both.
  Rollout begin(const Episode& episode) const;
  std::unique_ptr<Agent> agent_for(const Episode& episode) const;

  const RunOptions& options() const { return options_; }
  const Rules& rules() const { return rules_; }
  const Sight& sight() const { return *sight_; }

 private:
  const Graph* graph_;
  Traveller traveller_;
  RunOptions options_;
  std::shared_ptr<const Policy> policy_;
  Rules rules_;
  std::optional<Rules> known_rules_;
  std::unique_ptr<Sight> sight_;
};

/// What `legal_ndtw` and its like are scored against: the legal reference route, or the episode's
/// own if no legal way leads to the goal.
std::vector<NodeId> legal_route_of(const Graph& graph, const MoveMask& mask,
                                   const Episode& episode);

/// Plays and scores a level on all cores, into the folder `out`. Called again after a kill, it
/// resumes. The files do not depend on the number of threads, or on having been resumed.
Summary run_level(const Benchmark& benchmark, const RunOptions& options, const fs::path& out,
                  bool overwrite = false, const Progress& progress = {},
                  const SightMaker& make_sight = {});

}  // namespace rulenav
