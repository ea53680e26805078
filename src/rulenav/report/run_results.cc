#include "rulenav/report/run_results.h"

#include <set>

#include "rulenav/core/hash.h"
#include "rulenav/eval/outcome.h"
#include "rulenav/eval/run_folder.h"

namespace rulenav {
namespace {

constexpr std::string_view kRunAgain = "Make the run again, with --overwrite";

std::string fingerprint_of_set(std::span<const ScoredEpisode> episodes) {
  std::set<std::string> keys;
  for (const ScoredEpisode& episode : episodes)
    keys.insert(fingerprint_of({episode.id, episode.start}));
  return fingerprint_of({joined(keys)});
}

/// As "data set bench (8 of its 50 episodes, fingerprint 1a2b3c4d)".
std::string data_set_text(const RunResults& named) {
  constexpr std::size_t kDigitsShown = 8;
  const RunSetup& setup = named.setup;
  const std::size_t count = named.episodes.size();
  const auto fingerprint = setup.task.find("episodes");
  return formatted("{} ({} episode{}{})",
                   setup.data_set.empty() ? "an unnamed data set" : "data set " + setup.data_set,
                   setup.episodes_of_data_set > count
                       ? formatted("{} of its {}", count, setup.episodes_of_data_set)
                       : std::to_string(count),
                   std::max(count, setup.episodes_of_data_set) == 1 ? "" : "s",
                   fingerprint == setup.task.end()
                       ? ""
                       : ", fingerprint " + fingerprint->second.substr(0, kDigitsShown));
}

}  // namespace

std::size_t RunResults::total(const std::string& key) const {
  const nlohmann::json::json_pointer place('/' + key);
  return totals.contains(place) && totals[place].is_number_unsigned()
             ? totals[place].get<std::size_t>()
             : 0;
}

std::vector<std::string> RunResults::remarks() const {
  std::vector<std::string> found;
  if (const std::size_t count = total("ended/not-run"); count > 0)
    found.push_back(formatted("episodes with no run, which count as failed: {}", count));
  if (const std::size_t count = total("unusable_answers"); count > 0)
    found.push_back(formatted("unusable answers of the agent: {}", count));
  if (const std::size_t count = total("tokens/prompt"); count > 0)
    found.push_back(formatted("tokens: {} in, {} out", count, total("tokens/answer")));
  return found;
}

RunResults read_results(std::string name, const TextFile& summary, const TextFile& episodes) {
  RunResults run{.name = std::move(name)};
  std::int64_t count = 0;
  with_json(summary, [&](const JsonValue& all) {
    all.check_format();
    run.setup = read_setup(all);
    run.totals = all.at("totals").raw();
    add_encounters(all.at("totals"), run.by_rule);
    count = all.at("episodes").integer();
  });
  const std::vector<Scores> scores = scores_of(episodes);
  for_each_record(episodes, [&](const JsonValue& line) {
    const JsonValue path = line.at("path");
    if (path.raw().empty()) line.source().fail("the path is empty", kRunAgain);
    run.episodes.emplace_back(line.at("id").id(), path.items().front().id(),
                              scores[run.episodes.size()]);
  });
  if (std::ssize(run.episodes) != count)
    Source{episodes.name}.fail("it does not hold the episodes of its summary.json", kRunAgain);
  run.played = fingerprint_of_set(run.episodes);
  run.metrics = estimate_means(scores);
  return run;
}

RunResults read_results(const fs::path& run) {
  if (!fs::exists(run / kRunSummaryFile))
    Source{run}.fail("there is no finished run here", "Name the --out of `rulenav run`");
  return read_results(fs::canonical(run).filename().string(), read_text(run / kRunSummaryFile),
                      read_text(run / kRunEpisodesFile));
}

std::vector<fs::path> runs_in(const fs::path& folder) {
  if (fs::exists(folder / kRunSummaryFile)) return {folder};
  std::set<fs::path> found;
  for (const fs::path& parent : {folder, folder / "runs"}) {
    if (!found.empty() || !fs::is_directory(parent)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
      if (fs::exists(entry.path() / kRunSummaryFile)) found.insert(entry);
    }
  }
  return {found.begin(), found.end()};
}

std::vector<RunResults> read_results_in(std::span<const fs::path> folders) {
  std::vector<RunResults> results;
  std::set<fs::path> read;
  for (const fs::path& folder : folders) {
    std::vector<fs::path> runs = runs_in(folder);
    // Reading it says what is wrong.
    if (runs.empty()) runs.push_back(folder);
    for (const fs::path& run : runs) {
      if (read.insert(fs::weakly_canonical(run)).second) results.push_back(read_results(run));
    }
  }
  return results;
}

std::vector<std::vector<std::size_t>> comparable_groups(
    std::span<const RunResults> runs,
    const std::function<bool(const RunResults&, const RunResults&)>& also) {
  std::vector<std::vector<std::size_t>> groups;
  for (const auto& [index, run] : std::views::enumerate(runs)) {
    const auto is_alike = [&](std::size_t member) {
      const RunResults& other = runs[member];
      return run.played == other.played && task_differences(run.setup, other.setup, true).empty() &&
             (!also || also(run, other));
    };
    // With every member, since a fact that one run lacks agrees with any value.
    const auto group = std::ranges::find_if(
        groups, [&](const auto& members) { return std::ranges::all_of(members, is_alike); });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(index);
  }
  return groups;
}

std::string suite_text(std::span<const RunResults> runs) {
  std::set<std::string> suites;
  std::set<std::string> departures;
  for (const RunResults& run : runs) {
    if (!run.setup.suite.empty()) suites.insert(run.setup.suite);
    departures.insert_range(run.setup.departures);
  }
  return joined(suites, " and ") +
         (departures.empty() ? ""
                             : formatted(" (departing from it: {})", joined(departures, "; ")));
}

std::string task_text(std::span<const RunResults> runs) {
  RunSetup::Facts task;
  for (const RunResults& run : runs) task.insert_range(run.setup.task);
  // Only a run that was played has conditions. Of another tool's, the pictures are unknown.
  if (task.contains("conditions")) task.try_emplace("pictures", "none");
  const auto named = std::ranges::find_if(
      runs, [](const RunResults& run) { return run.setup.episodes_of_data_set > 0; });
  std::vector<std::string> facts{data_set_text(named != runs.end() ? *named : runs.front())};
  if (std::string suite = suite_text(runs); !suite.empty()) facts.push_back(std::move(suite));
  for (const char* name :
       {"origin", "benchmark seed", "siting", "pictures", "pictures version", "conditions",
        "protocol", "traveller", "u turns", "start heading", "max moves"}) {
    if (task.contains(name)) facts.push_back(fact_text(name, task[name]));
  }
  const bool has_no_photographs = task.contains("pictures") && task["pictures"] != "photographs";
  if (!has_no_photographs || !runs.front().setup.is_touchdown) return joined(facts);
  return joined(facts) + ". Touchdown's instructions cannot be followed in rendered streets";
}

std::string_view title_of(Metric metric) {
  constexpr Names<kMetrics.size()> kTitles{"Legal TC",   "Legal SPL",  "TC",        "CVR",
                                           "SPD",        "SPL",        "SED",       "nDTW",
                                           "SDTW",       "CLS",        "KPA",       "Legal SED",
                                           "Legal nDTW", "Legal SDTW", "Legal CLS", "Legal KPA"};
  return kTitles[std::to_underlying(metric)];
}

std::string_view title_of(RuleKind kind) {
  constexpr Names<4> kTitles{"Closures", "One-way streets", "Turns", "U-turns"};
  return kTitles[std::to_underlying(kind)];
}

std::string figure_of(const EncounterCount& count) {
  if (count.met == 0) return "-";
  const double share = static_cast<double>(count.broken) / static_cast<double>(count.met);
  return formatted("{} ({} of {})", figure_of(Metric::kCvr, share), count.broken, count.met);
}

std::string figure_of(Metric metric, double value) {
  if (!is_scored(value)) return "-";
  // Adding zero turns -0 into 0.
  return formatted("{:.1f}",
                   std::round((metric == Metric::kSpd ? 1 : 100) * value * 10) / 10 + 0.0);
}

}  // namespace rulenav
