#include "rulenav/eval/score.h"

#include "rulenav/core/hash.h"
#include "rulenav/eval/provenance.h"
#include "rulenav/eval/recording.h"
#include "rulenav/eval/run.h"
#include "rulenav/eval/run_folder.h"

namespace rulenav {
namespace {

Json to_json(const ScoreOptions& options, Traveller traveller) {
  return {{"level", options.level},
          {"agent", options.agent},
          {"shield", options.shield},
          {"protocol", name_of(options.walk.protocol)},
          {"dialect", name_of(options.walk.dialect)},
          {"traveller", name_of(traveller)},
          {"start_heading", name_of(options.start_heading)},
          {"max_moves", options.walk.max_moves},
          {"max_actions", options.walk.max_actions},
          {"seed", options.seed}};
}

/// Of what was read rather than of the file, so that its layout makes no difference.
std::string fingerprint_of(std::span<const Recording> recordings, const Graph& graph) {
  std::string text;
  for (const Recording& recording : recordings) {
    text += json_text(path_json(recording.path, graph));
    for (const Action action : recording.actions) text += name_of(action);
    text += json_text(Json(recording.start_heading.transform(&Heading::degrees)));
  }
  return rulenav::fingerprint_of({text});
}

/// Scoring a run of our own again must not shed its labels.
std::vector<std::string> labels_with(std::vector<std::string> labels,
                                     std::span<const Recording> recordings) {
  for (const Recording& recording : recordings) {
    for (const std::string& label : recording.labels) {
      if (!std::ranges::contains(labels, label)) labels.push_back(label);
    }
  }
  return labels;
}

/// Those of the recordings, and then any others that count.
std::vector<Episode> episodes_to_score(const Benchmark& benchmark,
                                       std::span<const Recording> recordings, bool subset) {
  std::vector<Episode> episodes;
  std::vector<bool> has_run(benchmark.episodes.size());
  for (const Recording& recording : recordings) {
    episodes.push_back(benchmark.episodes[recording.episode]);
    has_run[recording.episode] = true;
  }
  for (std::size_t i = 0; i < has_run.size() && !subset; ++i) {
    if (!has_run[i]) episodes.push_back(benchmark.episodes[i]);
  }
  return episodes;
}

/// Of an episode with no run: it fails where it starts. A CVR of 0 would flatter the mean.
Scores scores_of_failure(double distance_to_goal) {
  Scores scores;
  scores[Metric::kSpd] = distance_to_goal;
  scores[Metric::kCvr] = kNotScored;
  return scores;
}

}  // namespace

Summary score_runs(const Benchmark& benchmark, const TextFile& runs, const ScoreOptions& options,
                   const fs::path& out, bool overwrite, const Progress& progress) {
  const Graph& graph = benchmark.graph;
  const std::vector<Recording> recordings =
      read_recordings(runs, graph, benchmark.episodes, options.walk);
  const auto has_actions = [](const Recording& each) { return !each.actions.empty(); };
  if (options.dialect_is_assumed && std::ranges::any_of(recordings, has_actions)) {
    Source{runs.name}.fail(
        "it gives actions, which lead elsewhere in each dialect",
        "Give the --dialect that the agent used: " + joined(names_of(Dialect{})));
  }
  const std::vector<Episode> episodes = episodes_to_score(benchmark, recordings, options.subset);

  const Rules rules = benchmark.rules(options.level);
  const Setting setting{graph, episodes, rules, benchmark.catalogue};
  Json inputs = inputs_of(setting);
  inputs["runs"] = fingerprint_of(recordings, graph);
  const std::vector<std::string> labels =
      labels_with(labels_of_level(benchmark, options.level), recordings);
  RunIdentity identity{"score", to_json(options, benchmark.traveller), inputs, labels};
  identity.benchmark = benchmark_json(benchmark, identity.options, episodes.size(),
                                      {"played by another tool, in unknown pictures"});
  if (!benchmark.credit().empty()) identity.options["credit"] = benchmark.credit();
  RunFolder folder(out, identity, overwrite);

  const Scorer scorer(graph);
  const auto line_of = [&](std::size_t index) {
    const Episode& episode = episodes[index];
    if (index >= recordings.size()) {
      const Outcome none{{{episode.start()}, episode.start_heading}, Ending::kNotRun};
      const double distance = scorer.score(none.trace, episode.route, rules.mask())[Metric::kSpd];
      return episode_line(graph, episode, none, scores_of_failure(distance), labels);
    }
    Outcome outcome = replay(recordings[index], graph, rules, options.walk, episode.start(),
                             initial_heading(graph, episode, options.start_heading, options.seed));
    if (options.walk.protocol == Protocol::kStrict)
      outcome.by_rule = encounters_along(outcome.trace.path, graph, rules, benchmark.catalogue);
    const Scores scores = scorer.score(outcome.trace, episode.route, rules.mask(),
                                       legal_route_of(graph, rules.mask(), episode));
    return episode_line(graph, episode, outcome, scores, labels);
  };
  Summary summary = folder.complete(setting, line_of, progress);
  if (const auto cut = summary.endings.find(std::string(name_of(Ending::kOutOfMoves)));
      cut != summary.endings.end()) {
    warn(formatted("{} runs were ended at the limit of moves. --max-moves sets it.", cut->second));
  }
  return summary;
}

}  // namespace rulenav
