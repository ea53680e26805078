#include "rulenav/eval/run_folder.h"

#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/eval/outcome.h"
#include "rulenav/eval/provenance.h"
#include "rulenav/eval/snapshots.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav {
namespace {

/// Its first line is the run's identity; each other line is a finished episode.
constexpr std::string_view kJournalFile = "unfinished.jsonl";

/// How a run's files were known before they had checksums.
Signature older_run_file() { return json_with({"versions", "labels", "nodes"}); }

/// What must be equal for episodes to be of one run, by name.
std::map<std::string, nlohmann::json> essentials_of(const TextFile& description) {
  std::map<std::string, nlohmann::json> essentials;
  with_json(description, [&](const JsonValue& stored) {
    stored.check_format();
    for (const char* part : {"options", "inputs", "versions"}) {
      for (const JsonValue& member : stored.at(part).members()) {
        if (!member.raw().is_null()) essentials[member.key()][part] = member.raw();
      }
    }
    essentials["labels"] = stored_labels(stored);
  });
  return essentials;
}

Json summary_json(const Summary& summary) {
  Json means;
  Json intervals;
  for (const Metric metric : kMetrics) {
    const Estimate& estimate = summary.metrics[metric];
    if (!is_scored(estimate.mean)) continue;
    means[name_of(metric)] = estimate.mean;
    intervals[name_of(metric)] = {estimate.low, estimate.high};
  }
  return {{"episodes", summary.episodes},
          {"metrics", means},
          {"intervals", intervals},
          {"interval_method", {{"name", "wilson"}, {"confidence", kConfidence}}},
          {"totals",
           {{"violations", summary.violations},
            {"exposures", summary.exposures},
            {"interventions", summary.interventions},
            {"ended", summary.endings}}}};
}

}  // namespace

Json inputs_of(const Setting& setting) {
  std::string forbidden =
      forbidden_text(setting.rules, setting.graph) + regulations_text(setting.rules, setting.graph);
  if (setting.rules.u_turns() != UTurns::kAnywhere) forbidden += name_of(setting.rules.u_turns());
  return {{"graph", fingerprint_of(setting.graph)},
          {"episodes", fingerprint_of({episodes_text(setting.episodes, setting.graph)})},
          {"rules", fingerprint_of({postings_text(setting.rules, setting.graph), forbidden})},
          {"catalogue", fingerprint_of({setting.catalogue.to_text()})}};
}

std::vector<std::string> differences_between(const TextFile& first, const TextFile& second) {
  auto own = essentials_of(first);
  auto other = essentials_of(second);
  for (const std::string& name : std::views::keys(other)) own.try_emplace(name);
  std::vector<std::string> differences;
  for (const auto& [name, value] : own) {
    if (other[name] != value) differences.push_back(name);
  }
  return differences;
}

void check_run_destination(const fs::path& folder) {
  refuse_stranger(folder / kJournalFile, json_with({"versions"}));
  check_replaceable(folder / kRunSummaryFile, json_with({"versions"}));
  const bool holds_run = fs::exists(folder / kJournalFile) || fs::exists(folder / kRunSummaryFile);
  for (const std::string_view name : {kRunEpisodesFile, kRunSceneFile}) {
    // A benchmark has an episodes.jsonl too, with a good checksum.
    if (!holds_run) refuse_stranger(folder / name, [](std::string_view) { return false; });
    check_replaceable(folder / name, older_run_file());
  }
}

RunFolder::RunFolder(const fs::path& folder, RunIdentity identity, bool overwrite)
    : folder_(folder), lock_(folder), identity_(std::move(identity)) {
  check_run_destination(folder);
  if (!overwrite) take_up_earlier_run();
  if (!finished_.empty() && !identity_.may_resume) {
    Source{folder}.fail(
        formatted("it holds {} episodes, and your code may have changed since they were played",
                  finished_.size()),
        "Give overwrite=True to play them again, or resume=True to keep them");
  }
}

void RunFolder::take_up_earlier_run() {
  if (fs::exists(folder_ / kJournalFile)) {
    std::ifstream journal(folder_ / kJournalFile, std::ios::binary);
    TextFile first{folder_ / kJournalFile};
    std::getline(journal, first.text);
    if (!holds_same_run(first)) return;
    // A kill can cut the last line anywhere, even inside a character.
    TextFile rest{first.name, "\n"};
    for (std::string line; std::getline(journal, line) && Json::accept(line);)
      rest.text += line + '\n';
    take_up(rest);
  } else if (fs::exists(folder_ / kRunSummaryFile) &&
             holds_same_run(read_text(folder_ / kRunSummaryFile)) &&
             fs::exists(folder_ / kRunEpisodesFile)) {
    take_up(read_text(folder_ / kRunEpisodesFile));
  }
}

Json RunFolder::identity_json() const {
  return {{"format", kFormatVersion},
          {"command", identity_.command},
          {"labels", identity_.labels},
          {"benchmark", identity_.benchmark},
          {"options", identity_.options},
          {"inputs", identity_.inputs},
          {"versions", {{"rulenav", program_version()}, {"format", kFormatVersion}}}};
}

bool RunFolder::holds_same_run(const TextFile& description) const {
  const std::vector<std::string> differences =
      differences_between(description, {"this run", json_text(identity_json())});
  bool is_score = false;
  with_json(description,
            [&](const JsonValue& stored) { is_score = stored.at("command").text() == "score"; });
  if (differences.empty() || is_score) return !is_score;
  Source{folder_}.fail("it holds another run, which differs in: " + joined(differences),
                       "Choose another --out, or replace that run with --overwrite");
}

void RunFolder::take_up(const TextFile& lines) {
  if (trimmed(lines.text).empty()) return;
  const std::vector<std::string_view> texts = lines_of(lines.text);
  for_each_record(lines, [&](const JsonValue& line) {
    finished_[line.at("id").id()] = texts[line.source().line - 1];
  });
}

std::vector<std::size_t> RunFolder::resume(const Setting& setting) {
  lines_.assign(setting.episodes.size(), "");
  std::vector<std::size_t> missing;
  std::string kept = json_text(identity_json()) + '\n';
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (const auto line = finished_.find(setting.episodes[i].id); line != finished_.end()) {
      lines_[i] = line->second;
      kept += lines_[i] + '\n';
    } else {
      missing.push_back(i);
    }
  }
  write_atomically(folder_ / kJournalFile, kept);
  journal_ = std::ofstream(folder_ / kJournalFile, std::ios::binary | std::ios::app);
  return missing;
}

void RunFolder::add(std::size_t episode, std::string line) {
  const std::scoped_lock lock(mutex_);
  if (!(journal_ << line << '\n' << std::flush)) {
    Source{folder_ / kJournalFile}.fail("cannot write it",
                                        "Free some space, and run this again to resume");
  }
  lines_.at(episode) = std::move(line);
}

Summary RunFolder::finish(const Setting& setting) {
  if (const auto missing = std::ranges::count(lines_, ""); missing > 0) {
    Source{folder_}.fail(formatted("{} of the episodes have not been played", missing),
                         "Play them, or give a limit");
  }
  Summary summary =
      write_results(setting, {folder_ / kRunEpisodesFile, joined(lines_, "\n") + '\n'});
  journal_.close();
  fs::remove(folder_ / kJournalFile);
  return summary;
}

Summary RunFolder::complete(const Setting& setting,
                            const std::function<std::string(std::size_t)>& line_of,
                            const Progress& progress) {
  const std::vector<std::size_t> missing = resume(setting);
  std::mutex mutex;
  std::size_t done = lines_.size() - missing.size();
  parallel_for(missing.size(), [&](std::size_t i) {
    std::string line = line_of(missing[i]);
    const std::scoped_lock lock(mutex);
    add(missing[i], std::move(line));
    if (progress) progress(++done, lines_.size());
  });
  return finish(setting);
}

/// Works from the lines alone, so that a resumed run ends exactly as an unbroken one.
Summary RunFolder::write_results(const Setting& setting, const TextFile& lines) const {
  Summary summary{.episodes = setting.episodes.size(), .labels = identity_.labels};
  std::set<fs::path> snapshots;
  std::vector<NodeId> visited;
  for_each_record(lines, [&](const JsonValue& line) {
    summary.violations += line.at("violations").integer();
    summary.exposures += line.at("exposures").integer();
    summary.interventions += line.at("interventions").items().size();
    for (const JsonValue& intervention : line.at("interventions").items()) {
      if (const auto saw = intervention.find("saw"))
        snapshots.insert(snapshot_file(folder_, saw->at("view")));
    }
    if (const auto count = line.find("unusable_answers"))
      summary.unusable_answers += count->integer();
    summary.tokens += tokens_in(line);
    add_encounters(line, summary.by_rule);
    ++summary.endings[line.at("ended").text()];
    if (const auto sight = line.find("sight")) {
      if (!summary.sight) summary.sight.emplace();
      *summary.sight += read_tally(*sight);
    }
    const std::vector<NodeId> path = read_path(line.at("path"), setting.graph, kMaxPathNodes);
    visited.insert(visited.end(), path.begin(), path.end());
  });
  summary.metrics = estimate_means(scores_of(lines));
  Json description = identity_json();
  description.update(summary_json(summary));
  if (summary.unusable_answers > 0)
    description["totals"]["unusable_answers"] = summary.unusable_answers;
  if (summary.tokens.total() > 0) description["totals"]["tokens"] = to_json(summary.tokens);
  if (summary.by_rule) description["totals"]["by_rule"] = to_json(*summary.by_rule);
  if (summary.sight) description["sight"] = to_json(*summary.sight);

  // The summary goes first and comes back last: where it stands, the other files belong to it.
  check_run_destination(folder_);
  remove_output(folder_ / kRunSummaryFile, older_run_file());
  keep_only_snapshots(folder_, snapshots);
  write_output(folder_ / kRunEpisodesFile, lines.text, older_run_file());
  write_output(folder_ / kRunSceneFile, scene_text(setting, std::move(visited)), older_run_file());
  write_output(folder_ / kRunSummaryFile, json_text(description, 2) + '\n');
  return summary;
}

}  // namespace rulenav
