#include "rulenav/eval/score.h"

#include <algorithm>
#include <format>

#include "rulenav/core/hash.h"
#include "rulenav/eval/recording.h"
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
    text += path_json(recording.path, graph).dump();
    for (const Action action : recording.actions) text += name_of(action);
    text += Json(recording.start_heading.transform(&Heading::degrees)).dump();
  }
  return rulenav::fingerprint_of({text});
}

/// Scoring a run of our own again must not shed its labels.
std::vector<std::string> labels_in(std::span<const Recording> recordings) {
  std::vector<std::string> labels;
  for (const Recording& recording : recordings) {
    for (const std::string& label : recording.labels) {
      if (!std::ranges::contains(labels, label)) labels.push_back(label);
    }
  }
  return labels;
}

}  // namespace

Summary score_runs(const Benchmark& benchmark, const TextFile& runs, const ScoreOptions& options,
                   const fs::path& out, bool overwrite, const Progress& progress) {
  const Graph& graph = benchmark.graph;
  const std::vector<Recording> recordings =
      read_recordings(runs, graph, benchmark.episodes, options.walk);
  std::vector<Episode> episodes;
  episodes.reserve(recordings.size());
  for (const Recording& recording : recordings)
    episodes.push_back(benchmark.episodes[recording.episode]);
  if (episodes.size() < benchmark.episodes.size()) {
    warn(std::format("{} has runs for {} of the {} episodes. The means are over those.", runs.name,
                     episodes.size(), benchmark.episodes.size()));
  }

  const auto has_actions = [](const Recording& each) { return !each.actions.empty(); };
  if (options.dialect_is_assumed && std::ranges::any_of(recordings, has_actions)) {
    warn(std::format("The actions are taken to be in the {} dialect. If not, give --dialect.",
                     name_of(options.walk.dialect)));
  }

  const Rules rules = benchmark.rules(options.level);
  const Setting setting{graph, episodes, rules, benchmark.catalogue};
  Json inputs = inputs_of(setting);
  inputs["runs"] = fingerprint_of(recordings, graph);
  const std::vector<std::string> labels = labels_in(recordings);
  RunIdentity identity{"score", to_json(options, benchmark.traveller), inputs, labels,
                       options.seed};
  if (!benchmark.credit().empty()) identity.options["credit"] = benchmark.credit();
  RunFolder folder(out, identity, overwrite);

  const Scorer scorer(graph);
  const auto line_of = [&](std::size_t index) {
    const Episode& episode = episodes[index];
    const Outcome outcome =
        replay(recordings[index], graph, rules, options.walk, episode.start(),
               initial_heading(graph, episode, options.start_heading, options.seed));
    return episode_line(graph, episode, outcome,
                        scorer.score(outcome.trace, episode.route, rules.mask()), labels);
  };
  Summary summary = folder.complete(setting, line_of, progress);
  if (const auto cut = summary.endings.find(std::string(name_of(Ending::kOutOfMoves)));
      cut != summary.endings.end()) {
    warn(
        std::format("{} runs were ended at the limit of moves. --max-moves sets it.", cut->second));
  }
  return summary;
}

}  // namespace rulenav
