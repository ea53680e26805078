#include "rulenav/report/run_results.h"

#include <format>
#include <set>

#include "rulenav/eval/run_folder.h"

namespace rulenav {
namespace {

constexpr std::string_view kRunAgain = "Make the run again, with --overwrite";

}  // namespace

std::string RunResults::option(const std::string& key) const {
  const auto value = options.find(key);
  if (value == options.end() || value->is_null()) return "";
  return value->is_string() ? value->get<std::string>() : value->dump();
}

std::string RunResults::parts() const {
  return std::format("level {}, agent {}, shield {}{}", option("level"), option("agent"),
                     option("shield"),
                     option("sight") == "own" ? ", reader " + option("reader") : "");
}

RunResults read_results(std::string name, const TextFile& summary, const TextFile& episodes) {
  RunResults run{.name = std::move(name)};
  std::int64_t count = 0;
  with_json(summary, [&](const JsonValue& all) {
    all.check_format();
    run.options = all.at("options").raw();
    for (const JsonValue& label : all.at("labels").items()) run.labels.push_back(label.text());
    run.graph = all.at("inputs").at("graph").text();
    run.routes = all.at("inputs").at("episodes").text();
    count = all.at("episodes").integer();
    for (const Metric metric : kMetrics) {
      const std::vector<JsonValue> ends = all.at("intervals").at(name_of(metric)).items();
      if (ends.size() != 2) all.source().fail("an interval is malformed", kRunAgain);
      run.metrics[metric] = {all.at("metrics").at(name_of(metric)).number(), ends[0].number(),
                             ends[1].number()};
    }
  });
  for_each_record(episodes, [&](const JsonValue& line) {
    const std::vector<JsonValue> path = line.at("path").items();
    if (path.empty()) line.source().fail("the path is empty", kRunAgain);
    ScoredEpisode& episode = run.episodes.emplace_back(line.at("id").id(), path.front().id());
    for (const Metric metric : kMetrics) episode.scores[metric] = line.at(name_of(metric)).number();
  });
  if (std::ssize(run.episodes) != count)
    Source{episodes.name}.fail("it does not hold the episodes of its summary.json", kRunAgain);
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

std::string_view title_of(Metric metric) {
  constexpr Names<kMetrics.size()> kTitles{"Legal TC", "Legal SPL", "TC",   "CVR", "SPD", "SPL",
                                           "SED",      "nDTW",      "SDTW", "CLS", "KPA"};
  return kTitles[std::to_underlying(metric)];
}

std::string figure_of(Metric metric, double value) {
  // Adding zero turns -0 into 0.
  return std::format("{:.1f}",
                     std::round((metric == Metric::kSpd ? 1 : 100) * value * 10) / 10 + 0.0);
}

}  // namespace rulenav
