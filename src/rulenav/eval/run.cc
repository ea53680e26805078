#include "rulenav/eval/run.h"

#include "rulenav/agents/teacher.h"
#include "rulenav/eval/level_run.h"
#include "rulenav/eval/snapshots.h"
#ifndef RULENAV_NO_PICTURES
#include "rulenav/sensors/level_sight.h"
#endif

namespace rulenav {
namespace {

std::unique_ptr<Sight> sight_for(const Benchmark& benchmark, const Rules& rules,
                                 const RunOptions& options, const SightMaker& make_sight) {
  if (options.sight == SightKind::kOracle) {
    return std::make_unique<OracleSight>(benchmark.graph, rules, benchmark.catalogue,
                                         benchmark.traveller, options.oracle);
  }
  if (options.oracle.miss_rate > 0 || options.oracle.confusion_rate > 0) {
    throw Error("the rates of misses and confusions are the oracle's",
                "Choose SightKind::kOracle, or leave them out");
  }
  if (make_sight) return make_sight(options.level);
  if (!options.uses_sight()) return std::make_unique<Sight>();
#ifdef RULENAV_NO_PICTURES
  throw Error("this build has no sight but the oracle", "Choose that, or pass a SightMaker");
#else
  return level_sights(benchmark, benchmark.folder, {}, {.kind = options.sight})(options.level);
#endif
}

}  // namespace

ShieldOptions RunOptions::shield_options(UTurns u_turns) const {
  // One who cannot turn round in mid-block can only resume at the junction beyond a closure.
  const Closures usual = u_turns == UTurns::kJunctions ? Closures::kStreet : Closures::kLink;
  ShieldOptions chosen{shield,          greedy,           closures.value_or(usual),
                       loop_similarity, max_detour_moves, u_turns};
  if (known_rules != nullptr) chosen.known_rules = &known_rules->mask();
  return chosen;
}

EpisodeRunner::EpisodeRunner(const Benchmark& benchmark, const RunOptions& options,
                             const SightMaker& make_sight)
    : graph_(&benchmark.graph),
      traveller_(benchmark.traveller),
      options_(options),
      policy_(options.policy != nullptr ? options.policy->weak_from_this().lock() : nullptr),
      rules_(benchmark.rules(options.level)),
      sight_(sight_for(benchmark, rules_, options, make_sight)) {
  if (!options.closures && benchmark.origin == kOsmOrigin) options_.closures = Closures::kStreet;
  if (options.known_rules != nullptr)
    options_.known_rules = &known_rules_.emplace(*options.known_rules);
}

std::unique_ptr<Agent> EpisodeRunner::agent_for(const Episode& episode) const {
  const AgentSetting setting{*graph_,        episode,
                             rules_.mask(),  options_.walk.dialect,
                             options_.seed,  options_.walk.max_moves,
                             options_.level, options_.conditions_of(episode),
                             traveller_,     rules_.u_turns()};
  return options_.policy != nullptr ? options_.policy->agent_for(setting)
                                    : make_agent(options_.agent, setting);
}

Rollout EpisodeRunner::begin(const Episode& episode) const {
  Walk walk(*graph_, rules_, options_.walk, episode.start(),
            initial_heading(*graph_, episode, options_.start_heading, options_.seed));
  std::unique_ptr<Planner> planner =
      options_.planner != nullptr
          ? options_.planner->make()
          : planner_for(options_.shield_options(rules_.u_turns()), graph_, episode.start());
  Rollout::Gate gate = planner ? Rollout::Gate::kEnforced : Rollout::Gate::kAdvisory;
  if (options_.planner == nullptr && options_.shield == ShieldKind::kVeto)
    gate = Rollout::Gate::kVeto;
  if (!planner && !options_.policy_reads_signs) return Rollout(std::move(walk));
  if (!planner) planner = std::make_unique<StopPlanner>();
  auto sensors = std::make_shared<Sensors>(*graph_, *sight_, options_.odometry_noise, options_.seed,
                                           episode.id, options_.conditions_of(episode));
  if (options_.planner == nullptr && options_.shield == ShieldKind::kMapped)
    sensors->start_on_the_map(episode.start());
  return {std::move(walk),
          std::make_shared<Shield>(std::move(planner), options_.max_detour_moves, rules_.u_turns()),
          std::move(sensors), gate};
}

Outcome EpisodeRunner::play(const Episode& episode) const {
  const std::unique_ptr<Agent> agent = agent_for(episode);
  if (!agent) throw Error("this policy makes no agent", "Play it through EpisodeRunner::begin");
  return play(episode, *agent);
}

Outcome EpisodeRunner::play(const Episode& episode, Agent& agent) const {
  return begin(episode).finish(agent);
}

std::vector<NodeId> legal_route_of(const Graph& graph, const MoveMask& mask,
                                   const Episode& episode) {
  // Not the run's own limit of moves, so that all runs of a level have one reference.
  const int max_moves = episode.route.size() > kDefaultMaxMoves ? kMaxPathNodes : kDefaultMaxMoves;
  std::vector<NodeId> legal = legal_reference_route(graph, mask, episode, max_moves);
  return legal.size() > 1 ? legal : episode.route;
}

Summary run_level(const Benchmark& benchmark, const RunOptions& options, const fs::path& out,
                  bool overwrite, const Progress& progress, const SightMaker& make_sight) {
  const LevelRun run(benchmark, options, make_sight);
  RunFolder folder(out, run.identity(), overwrite);
  const auto line_of = [&](std::size_t index) {
    const Outcome outcome = run.runner().play(run.episodes()[index]);
    for (const Intervention& intervention : outcome.interventions) {
      if (intervention.saw) store_snapshot(out, *intervention.saw);
    }
    return run.line_of(index, outcome);
  };
  Summary summary;
  with_threads(options.policy != nullptr ? options.policy->episodes_at_once() : 0,
               [&] { summary = folder.complete(run.setting(), line_of, progress); });
  return summary;
}

}  // namespace rulenav
