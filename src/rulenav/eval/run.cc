#include "rulenav/eval/run.h"

#include "rulenav/eval/level_run.h"
#include "rulenav/eval/play.h"
#include "rulenav/eval/snapshots.h"
#include "rulenav/shield/explore.h"
#include "rulenav/shield/mapped.h"

namespace rulenav {
namespace {

std::unique_ptr<Sight> sight_for(const Benchmark& benchmark, const Rules& rules,
                                 const RunOptions& options, const SightMaker& make_sight) {
  if (options.sight == SightKind::kOracle) {
    return std::make_unique<OracleSight>(benchmark.graph, rules, benchmark.catalogue,
                                         benchmark.traveller, options.oracle);
  }
  if (!make_sight) throw Error("this sight needs pictures", "Pass a SightMaker");
  return make_sight(options.level);
}

}  // namespace

std::unique_ptr<Planner> make_planner(const RunOptions& options, const Graph* graph, NodeId start) {
  const auto loop_check = [&] {
    return std::make_shared<DefaultLoopCheck>(options.loop_similarity);
  };
  const Closures closures = options.closures.value_or(Closures::kLink);
  switch (options.shield) {
    case ShieldKind::kOff:
      return nullptr;
    case ShieldKind::kStop:
      return std::make_unique<StopPlanner>();
    case ShieldKind::kGreedy:
      return std::make_unique<GreedyPlanner>(options.greedy, loop_check());
    case ShieldKind::kExplore:
      return std::make_unique<ExplorePlanner>(loop_check(), closures);
    case ShieldKind::kMapped:
      if (graph == nullptr || !start)
        throw Error("the mapped shield has no map", "Give it the graph, and its start there");
      return std::make_unique<MappedPlanner>(*graph, start, closures);
  }
  std::unreachable();
}

Player::Player(const Benchmark& benchmark, const RunOptions& options, const SightMaker& make_sight)
    : graph_(&benchmark.graph),
      options_(options),
      policy_(options.policy != nullptr ? options.policy->weak_from_this().lock() : nullptr),
      rules_(benchmark.rules(options.level)),
      sight_(sight_for(benchmark, rules_, options, make_sight)) {
  if (!options.closures && benchmark.origin == kOsmOrigin) options_.closures = Closures::kStreet;
}

std::unique_ptr<Agent> Player::agent_for(const Episode& episode) const {
  const AgentSetting setting{*graph_, episode, rules_.mask(), options_.walk.dialect, options_.seed};
  return options_.policy != nullptr ? options_.policy->agent_for(setting)
                                    : make_agent(options_.agent, setting);
}

Journey Player::begin(const Episode& episode) const {
  Walk walk(*graph_, rules_, options_.walk, episode.start(),
            initial_heading(*graph_, episode, options_.start_heading, options_.seed));
  std::unique_ptr<Planner> planner = make_planner(options_, graph_, episode.start());
  if (!planner) return Journey(std::move(walk));
  return {std::move(walk), std::make_shared<Shield>(std::move(planner), options_.max_detour_moves),
          std::make_shared<Sensors>(*graph_, *sight_, options_.odometry_noise, options_.seed,
                                    episode.id)};
}

Outcome Player::play(const Episode& episode) const {
  const std::unique_ptr<Agent> agent = agent_for(episode);
  if (!agent) throw Error("this policy makes no agent", "Play it through Player::begin");
  return play(episode, *agent);
}

Outcome Player::play(const Episode& episode, Agent& agent) const {
  return rulenav::play(begin(episode), agent);
}

Summary run_level(const Benchmark& benchmark, const RunOptions& options, const fs::path& out,
                  bool overwrite, const Progress& progress, const SightMaker& make_sight) {
  const LevelRun run(benchmark, options, make_sight);
  RunFolder folder(out, run.identity(), overwrite);
  const auto line_of = [&](std::size_t index) {
    const Outcome outcome = run.player().play(run.episodes()[index]);
    for (const Intervention& intervention : outcome.interventions) {
      if (intervention.saw) store_snapshot(out, *intervention.saw);
    }
    return run.line_of(index, outcome);
  };
  return folder.complete(run.setting(), line_of, progress);
}

}  // namespace rulenav
