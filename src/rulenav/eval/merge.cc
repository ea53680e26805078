#include "rulenav/eval/merge.h"

#include <set>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/eval/level_run.h"
#include "rulenav/eval/provenance.h"
#include "rulenav/eval/snapshots.h"

namespace rulenav {
namespace {

constexpr std::string_view kShardFile = "shard.json";

struct Part {
  fs::path folder;
  TextFile summary;
  RunOptions options;  ///< Only its level, and what chooses its episodes.
  Json episodes;       ///< Their fingerprint.
  RunIdentity whole;   ///< Less what differs between shards.
};

Part read_part(const fs::path& folder) {
  if (!fs::exists(folder / kRunSummaryFile))
    Source{folder}.fail("there is no finished shard here", "If it was cut off, run it again");
  const TextFile file = read_text(folder / kRunSummaryFile);
  Part part{folder, file};
  with_json(file, [&](const JsonValue& summary) {
    summary.check_format();
    const JsonValue options = summary.at("options");
    const auto shard = options.find("shard");
    if (shard) part.options.shard = Shard::parse(shard->text());
    part.episodes = summary.at("inputs").at("episodes").text();
    part.options.level = static_cast<int>(options.at("level").integer());
    if (const auto limit = options.find("limit")) part.options.limit = limit->integer();
    if (const auto sample = options.find("sample")) {
      part.options.sample = sample->integer();
      part.options.seed = options.at("seed").integer();
    }
    // Parsed again, for the order of its keys.
    Json ordered = parsed_json(file.text);
    part.whole = {summary.at("command").text(), ordered["options"], ordered["inputs"]};
    part.whole.options.erase("shard");
    part.whole.inputs["episodes"] = nullptr;
    part.whole.labels = stored_labels(summary);
    part.whole.benchmark = ordered["benchmark"];
  });
  return part;
}

std::set<fs::path> shard_folders(std::span<const fs::path> folders) {
  std::set<fs::path> found;
  for (const fs::path& folder : folders) {
    bool holds_shards = false;
    if (fs::is_directory(folder) && !fs::exists(folder / kRunSummaryFile)) {
      for (const fs::path& inner : fs::directory_iterator(folder)) {
        if (!fs::exists(inner / kShardFile)) continue;
        found.insert(fs::canonical(inner));
        holds_shards = true;
      }
    }
    if (!holds_shards) found.insert(fs::weakly_canonical(folder));
  }
  return found;
}

void require_one_run(const Part& part, const Part& first) {
  std::vector<std::string> differences = differences_between(part.summary, first.summary);
  std::erase(differences, "shard");
  std::erase(differences, "episodes");
  if (part.options.shard.count != first.options.shard.count)
    differences.emplace_back("the number of shards");
  if (differences.empty()) return;
  Source{part.folder}.fail(
      formatted("it differs from {} in: {}", first.folder.string(), joined(differences)),
      "Merge the shards of one run");
}

/// In their order.
std::vector<Part> read_parts(std::span<const fs::path> folders) {
  std::vector<Part> parts;
  for (const fs::path& folder : shard_folders(folders)) parts.push_back(read_part(folder));
  if (parts.empty()) throw Error("no shard is named", "Name their folders");
  std::set<std::size_t> present;
  for (const Part& part : parts) {
    require_one_run(part, parts.front());
    if (!present.insert(part.options.shard.index).second)
      Source{part.folder}.fail("this is shard " + part.options.shard.text() + " again",
                               "Name each once");
  }
  std::vector<std::string> missing;
  for (Shard shard{0, parts.front().options.shard.count}; shard.index < shard.count;
       ++shard.index) {
    if (!present.contains(shard.index)) missing.push_back(shard.text());
  }
  if (!missing.empty()) {
    throw Error(formatted("{} of the shards are missing: {:.200}", missing.size(), joined(missing)),
                "Run them, and name their folders too");
  }
  std::ranges::sort(parts, {}, [](const Part& part) { return part.options.shard.index; });
  return parts;
}

fs::path noted_benchmark(const fs::path& run) {
  fs::path benchmark;
  if (fs::exists(run / kShardFile)) {
    with_json(read_text(run / kShardFile), [&](const JsonValue& note) {
      note.check_format();
      benchmark = note.at("benchmark").text();
    });
  }
  if (!fs::is_directory(benchmark))
    Source{run}.fail("its benchmark is not where it was", "Name it with --bench");
  return benchmark;
}

void require_benchmark(const Part& part, const Setting& setting, const fs::path& benchmark) {
  Json stored = part.whole.inputs;
  stored["episodes"] = part.episodes;
  Json expected = stored;
  expected.update(inputs_of(setting));
  if (expected == stored) return;
  Source{part.folder}.fail(formatted("it was not run on {} as that now is", benchmark.string()),
                           "Name its benchmark with --bench");
}

/// The part's lines, whose views go to `out`.
std::vector<std::string> take_lines(const Part& part, std::span<const Episode> episodes,
                                    const fs::path& out) {
  const TextFile file = read_text(part.folder / kRunEpisodesFile);
  const std::vector<std::string_view> texts = lines_of(file.text);
  constexpr std::string_view kRemedy = "Run the shard again, with --overwrite";
  std::vector<std::string> lines;
  for_each_record(file, [&](const JsonValue& line) {
    if (lines.size() == episodes.size() || line.at("id").id() != episodes[lines.size()].id)
      line.source().fail("this episode is out of place", kRemedy);
    lines.emplace_back(trimmed(texts[line.source().line - 1]));
    for (const JsonValue& intervention : line.at("interventions").items()) {
      const auto saw = intervention.find("saw");
      const fs::path view = saw ? snapshot_file(part.folder, saw->at("view")) : "";
      if (fs::exists(view)) store_snapshot(out, view.stem(), read_text(view).text);
    }
  });
  if (lines.size() < episodes.size()) Source{file.name}.fail("the file was cut short", kRemedy);
  return lines;
}

}  // namespace

void note_benchmark(const fs::path& run, const fs::path& benchmark) {
  const Json note{{"format", kFormatVersion}, {"benchmark", fs::canonical(benchmark)}};
  write_output(run / kShardFile, json_text(note, 2) + '\n', json_with({"benchmark"}));
}

Summary merge_runs(std::span<const fs::path> folders, fs::path benchmark, const fs::path& out,
                   bool overwrite) {
  const std::vector<Part> parts = read_parts(folders);
  const Part& first = parts.front();
  if (benchmark.empty()) benchmark = noted_benchmark(first.folder);
  const Benchmark opened = read_benchmark(benchmark);
  const Rules rules = opened.rules(first.options.level);
  for (const Part& part : parts) {
    if (same_place(part.folder, out)) Source{out}.fail("this is a shard", "Choose another --out");
    const std::vector<Episode> own = episodes_of_run(opened, part.options);
    require_benchmark(part, {opened.graph, own, rules, opened.catalogue}, benchmark);
  }

  RunOptions whole = first.options;
  whole.shard = {};
  const std::vector<Episode> episodes = episodes_of_run(opened, whole);
  const Setting setting{opened.graph, episodes, rules, opened.catalogue};
  RunIdentity identity = first.whole;
  identity.inputs.update(inputs_of(setting));
  RunFolder folder(out, std::move(identity), overwrite);
  std::vector<std::vector<std::string>> lines;
  lines.reserve(parts.size());
  for (const Part& part : parts)
    lines.push_back(take_lines(part, episodes_of_run(opened, part.options), out));
  folder.resume(setting);
  for (std::size_t i = 0; i < episodes.size(); ++i)
    folder.add(i, std::move(lines[i % parts.size()][i / parts.size()]));
  return folder.finish(setting);
}

}  // namespace rulenav
