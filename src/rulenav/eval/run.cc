#include "rulenav/eval/run.h"

#include "rulenav/eval/play.h"
#include "rulenav/eval/run_folder.h"
#include "rulenav/eval/snapshots.h"
#include "rulenav/shield/explore.h"
#include "rulenav/shield/mapped.h"

namespace rulenav {
namespace {

std::vector<std::string> labels_of(const RunOptions& options) {
  std::vector<std::string> labels;
  if (!privilege_of(options.agent).empty()) labels.emplace_back(privilege_of(options.agent));
  if (options.sight == SightKind::kOracle) labels.emplace_back("oracle sight");
  if (options.shield == ShieldKind::kMapped) labels.emplace_back("shield has the street map");
  return labels;
}

Json to_json(const RunOptions& options, Traveller traveller) {
  return {{"level", options.level},
          {"agent", name_of(options.agent)},
          {"shield", name_of(options.shield)},
          {"sight", name_of(options.sight)},
          {"protocol", name_of(options.walk.protocol)},
          {"dialect", name_of(options.walk.dialect)},
          {"traveller", name_of(traveller)},
          {"start_heading", name_of(options.start_heading)},
          {"max_moves", options.walk.max_moves},
          {"max_actions", options.walk.action_limit()},
          {"seed", options.seed},
          {"limit", options.limit},
          {"miss_rate", options.oracle.miss_rate},
          {"confusion_rate", options.oracle.confusion_rate},
          {"odometry_noise", options.odometry_noise},
          {"loop_similarity", options.loop_similarity},
          {"max_detour_moves", options.max_detour_moves},
          {"backtrack_penalty", options.greedy.backtrack_penalty},
          {"backtrack_radius", options.greedy.backtrack_radius},
          {"backtrack_memory", options.greedy.backtrack_memory},
          {"arrival_radius", options.greedy.arrival_radius}};
}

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

Player::Player(const Benchmark& benchmark, const RunOptions& options, const SightMaker& make_sight)
    : graph_(&benchmark.graph),
      options_(options),
      rules_(benchmark.rules(options.level)),
      sight_(sight_for(benchmark, rules_, options, make_sight)),
      loop_check_(std::make_shared<DefaultLoopCheck>(options.loop_similarity)) {}

std::unique_ptr<Planner> Player::make_planner(const Episode& episode) const {
  switch (options_.shield) {
    case ShieldKind::kOff:
      return nullptr;
    case ShieldKind::kStop:
      return std::make_unique<StopPlanner>();
    case ShieldKind::kGreedy:
      return std::make_unique<GreedyPlanner>(options_.greedy, loop_check_);
    case ShieldKind::kExplore:
      return std::make_unique<ExplorePlanner>(loop_check_);
    case ShieldKind::kMapped:
      return std::make_unique<MappedPlanner>(*graph_, episode.start());
  }
  std::unreachable();
}

Outcome Player::play(const Episode& episode) const {
  const AgentSetting setting{*graph_, episode, rules_.mask(), options_.walk.dialect, options_.seed};
  return play(episode, *make_agent(options_.agent, setting));
}

Outcome Player::play(const Episode& episode, Agent& agent) const {
  Walk walk(*graph_, rules_, options_.walk, episode.start(),
            initial_heading(*graph_, episode, options_.start_heading, options_.seed));
  std::unique_ptr<Planner> planner = make_planner(episode);
  if (!planner) return rulenav::play(std::move(walk), agent);
  Shield shield(std::move(planner), options_.max_detour_moves);
  Sensors sensors(*graph_, *sight_, options_.odometry_noise, options_.seed, episode.id);
  return rulenav::play(std::move(walk), agent, shield, sensors);
}

Summary run_level(const Benchmark& benchmark, const RunOptions& options, const fs::path& out,
                  bool overwrite, const Progress& progress, const SightMaker& make_sight) {
  const Player player(benchmark, options, make_sight);
  const std::size_t count =
      std::min(benchmark.episodes.size(), options.limit.value_or(benchmark.episodes.size()));
  const Setting setting{benchmark.graph, std::span(benchmark.episodes).first(count), player.rules(),
                        benchmark.catalogue};
  const std::vector<std::string> labels = labels_of(options);
  RunIdentity identity{"run", to_json(options, benchmark.traveller), inputs_of(setting), labels,
                       options.seed};
  player.sight().describe(identity.options, identity.inputs);
  RunFolder folder(out, std::move(identity), overwrite);

  const Scorer scorer(benchmark.graph);
  const auto line_of = [&](std::size_t index) {
    const Episode& episode = setting.episodes[index];
    const Outcome outcome = player.play(episode);
    for (const Intervention& intervention : outcome.interventions) {
      if (intervention.saw) store_snapshot(out, *intervention.saw);
    }
    return episode_line(benchmark.graph, episode, outcome,
                        scorer.score(outcome.trace, episode.route, player.rules().mask()), labels);
  };
  return folder.complete(setting, line_of, progress);
}

}  // namespace rulenav
