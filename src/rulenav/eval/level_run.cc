#include "rulenav/eval/level_run.h"

#include <numeric>

#include "rulenav/core/random.h"
#include "rulenav/eval/causes.h"
#include "rulenav/eval/provenance.h"

namespace rulenav {
namespace {

/// Of all shards.
std::vector<const Episode*> chosen_episodes(const Benchmark& benchmark, const RunOptions& options) {
  std::vector<const Episode*> chosen(
      std::min(benchmark.episodes.size(), options.limit.value_or(SIZE_MAX)));
  std::ranges::iota(chosen, benchmark.episodes.data());
  if (!options.sample || *options.sample >= chosen.size()) return chosen;
  Random(options.seed, "sample").shuffle(chosen);
  chosen.resize(*options.sample);
  std::ranges::sort(chosen);
  return chosen;
}

std::vector<std::string> labels_of(const Benchmark& benchmark, const RunOptions& options) {
  std::vector<std::string> labels;
  if (options.policy != nullptr) {
    labels = options.policy->privileges();
    // Of the whole run, so that its shards agree.
    const std::vector<const Episode*> all = chosen_episodes(benchmark, options);
    const auto known = std::ranges::count_if(
        all, [&](const Episode* episode) { return options.policy->was_trained_on(*episode); });
    if (known > 0) {
      labels.push_back(
          formatted("agent was trained on {} of these {} instructions", known, all.size()));
    }
  } else if (!privilege_of(options.agent).empty()) {
    labels.emplace_back(privilege_of(options.agent));
  }
  labels.append_range(options.labels);
  labels.append_range(labels_of_level(benchmark, options.level));
  if (options.uses_sight() && options.sight == SightKind::kOracle)
    labels.emplace_back(kOracleLabel);
  if (options.uses_sight() && options.sight == SightKind::kDetections)
    labels.emplace_back(kDetectionsLabel);
  if (options.shield == ShieldKind::kMapped) labels.emplace_back("shield has the street map");
  if (options.shield == ShieldKind::kMapped && options.known_rules != nullptr)
    labels.emplace_back("shield knows the map's rules");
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

}  // namespace

std::vector<Episode> episodes_of_run(const Benchmark& benchmark, const RunOptions& options) {
  const std::vector<const Episode*> chosen = chosen_episodes(benchmark, options);
  const std::size_t count = chosen.size();
  const Shard shard = options.shard;
  if (shard.count > std::max(count, 1UZ)) {
    throw Error(formatted("{} episodes cannot fill {} shards", count, shard.count),
                "Use fewer shards");
  }
  std::vector<Episode> episodes;
  for (std::size_t i = shard.index; i < count; i += shard.count) episodes.push_back(*chosen[i]);
  return episodes;
}

LevelRun::LevelRun(const Benchmark& benchmark, const RunOptions& options,
                   const SightMaker& make_sight)
    : benchmark_(&benchmark),
      episodes_(episodes_of_run(benchmark, options)),
      runner_(benchmark, options, make_sight),
      scorer_(benchmark.graph),
      labels_(labels_of(benchmark, options)),
      goal_distances_(std::make_shared<GoalDistances>(256UZ << 20U, &DistancesTo::bytes)) {}

std::shared_ptr<const DistancesTo> LevelRun::distances_to_goal(std::size_t episode) const {
  const NodeId goal = episodes_.at(episode).goal();
  return goal_distances_->get(
      goal.index(), [&] { return std::make_shared<const DistancesTo>(scorer_.chains(), goal); });
}

Setting LevelRun::setting() const {
  return {benchmark_->graph, episodes_, runner_.rules(), benchmark_->catalogue};
}

RunIdentity LevelRun::identity() const {
  const RunOptions& options = runner_.options();
  RunIdentity identity{"run", to_json(options, benchmark_->traveller), inputs_of(setting()),
                       labels_};
  Json settings = identity.options;
  settings.update(
      {{"conditions", name_of(options.conditions)}, {"camera", name_of(options.camera)}});
  identity.benchmark = benchmark_json(
      *benchmark_, settings, chosen_episodes(*benchmark_, options).size(), options.departures);
  runner_.sight().describe(identity.options, identity.inputs);
  if (options.policy != nullptr) options.policy->describe(identity.options, identity.inputs);
  if (options.planner != nullptr) identity.options["shield"] = options.planner->name;
  if (options.shield == ShieldKind::kMapped && options.known_rules != nullptr) {
    identity.inputs["known_rules"] =
        inputs_of({benchmark_->graph, {}, *options.known_rules, benchmark_->catalogue})["rules"];
  }
  if (options.sample) identity.options["sample"] = *options.sample;
  if (options.policy_reads_signs) identity.options["policy_reads_signs"] = true;
  if (options.closures == Closures::kStreet) identity.options["closures"] = "street";
  if (options.conditions != Conditions::kIdeal)
    identity.options["conditions"] = name_of(options.conditions);
  if (options.camera != CameraRig::kPanorama) identity.options["camera"] = name_of(options.camera);
  if (benchmark_->siting != Siting::kFixed)
    identity.options["siting"] = name_of(benchmark_->siting);
  if (benchmark_->u_turns != UTurns::kAnywhere)
    identity.options["u_turns"] = name_of(benchmark_->u_turns);
  if (!benchmark_->credit().empty()) identity.options["credit"] = benchmark_->credit();
  if (options.shard.count > 1) identity.options["shard"] = options.shard.text();
  identity.may_resume =
      options.resume || (options.planner == nullptr && identity.options["sight"] != "own");
  return identity;
}

Scores LevelRun::score(std::size_t episode, const Trace& trace) const {
  const Episode& played = episodes_.at(episode);
  const MoveMask& mask = runner_.rules().mask();
  return scorer_.score(trace, played.route, mask, legal_route_of(benchmark_->graph, mask, played));
}

std::string LevelRun::line_of(std::size_t episode, const Outcome& outcome) const {
  const Scores scores = score(episode, outcome.trace);
  Outcome judged = outcome;
  if (const OwnPlanner* own = runner_.options().planner) judged.planner = own->name;
  if (runner_.options().walk.protocol == Protocol::kStrict) {
    judged.by_rule = encounters_along(outcome.trace.path, benchmark_->graph, runner_.rules(),
                                      benchmark_->catalogue);
  }
  if (runner_.options().uses_sight()) {
    judge_beliefs(judged, benchmark_->graph, runner_.rules());
    if (runner_.options().is_shielded() && scores[Metric::kLegalTc] == 0)
      judged.cause =
          cause_of_loss(judged, benchmark_->graph, runner_.rules(), episodes_.at(episode));
  }
  return episode_line(benchmark_->graph, episodes_.at(episode), judged, scores, labels_);
}

}  // namespace rulenav
