#include "rulenav/eval/provenance.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/injection_record.h"
#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

/// Its folder's name. A split, such as `dev`, also has that of the folder above.
Json name_of_data_set(const fs::path& folder) {
  if (folder.empty()) return nullptr;
  const fs::path name = std::ranges::contains(kSplitNames, folder.filename().string())
                            ? folder.parent_path().filename() / folder.filename()
                            : folder.filename();
  // A file's name need not be UTF-8.
  return parsed_json(json_text(Json(name.string())));
}

}  // namespace

Json benchmark_json(const Benchmark& benchmark) {
  return {{"name", name_of_data_set(benchmark.folder)},
          {"episodes", benchmark.episodes.size()},
          {"fingerprint", fingerprint_of({episodes_text(benchmark.episodes, benchmark.graph)})},
          {"origin", benchmark.origin},
          {"seed", benchmark.seed},
          {"mix", name_of(benchmark.mix)},
          {"siting", name_of(benchmark.siting)},
          {"u_turns", name_of(benchmark.u_turns)}};
}

std::vector<std::string> labels_of_level(const Benchmark& benchmark, int level) {
  const fs::path place = level_folder(benchmark.folder, level);
  if (benchmark.folder.empty() || !fs::exists(place / kPlannedFile)) return {};
  const Rules rules = benchmark.rules(level);
  const std::optional<InjectionRecord> record = read_injection_record(place);
  if (!record || !record->is_about(rules, benchmark.graph)) return {};
  const TextFile file = read_text(place / kPlannedFile);
  const auto planned = std::ranges::count_if(
      lines_of(file.text), [](std::string_view line) { return !trimmed(line).empty(); });
  const auto missing = planned - std::ssize(rules.signs());
  if (missing <= 0) return {};
  return {formatted("inject left out {} of Level {}'s {} signs", missing, level, planned)};
}

bool used_sight(const JsonValue& summary) {
  const JsonValue options = summary.at("options");
  return options.find("sight") &&
         (options.at("shield").text() != "off" || options.find("policy_reads_signs"));
}

std::vector<std::string> stored_labels(const JsonValue& summary) {
  std::vector<std::string> labels;
  for (const JsonValue& label : summary.at("labels").items()) labels.push_back(label.text());
  if (summary.at("command").text() == "run" && !used_sight(summary)) {
    std::erase(labels, kOracleLabel);
    std::erase(labels, kDetectionsLabel);
  }
  return labels;
}

}  // namespace rulenav
