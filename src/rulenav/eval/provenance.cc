#include "rulenav/eval/provenance.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/injection_record.h"
#include "rulenav/benchmark/suite.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"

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

/// Its episodes start at Street View's panoramas, and have no start heading.
bool has_touchdowns_instructions(const Benchmark& benchmark) {
  constexpr std::size_t kPanoramaId = 22;
  return std::ranges::all_of(benchmark.episodes, [&](const Episode& episode) {
    return episode.start_heading == Heading() && !episode.instruction.empty() &&
           benchmark.graph.name(episode.start()).size() == kPanoramaId;
  });
}

Json suite_json(const Suite& suite, const Benchmark& benchmark, const Json& options,
                std::size_t episodes, std::vector<std::string> departures) {
  const int level = options.at("level");
  const Json checksums = checksums_of(benchmark, level);
  const bool mini = checksums["episodes"] == suite.checksums["mini"];
  for (const auto& [part, checksum] : checksums.items()) {
    if (suite.checksums.value(part, Json()) != checksum && !(mini && part == "episodes"))
      departures.push_back("edited " + part);
  }
  if (fs::exists(level_folder(benchmark.folder, level) / kInjectionFile))
    departures.emplace_back("injected pictures");
  if (suite.pictures_version != kPicturesVersion)
    departures.push_back(formatted("pictures of a later version than {}", suite.pictures_version));
  if (episodes < benchmark.episodes.size())
    departures.push_back(formatted("only {} of its episodes", episodes));
  for (const auto& [key, setting] : suite.settings.items()) {
    const Json own = options.value(key, Json());
    if (own.is_null() || own == setting) continue;
    std::string name = key;
    std::ranges::replace(name, '_', ' ');
    departures.push_back(name + ' ' + (own.is_string() ? own.get<std::string>() : json_text(own)));
  }
  return {{"name", suite.name}, {"mini", mini}, {"departures", departures}};
}

}  // namespace

Json benchmark_json(const Benchmark& benchmark, const Json& options, std::size_t episodes,
                    std::vector<std::string> knows) {
  const Suite* suite = benchmark.suite.empty() ? nullptr : find_suite(benchmark.suite);
  return {{"name", name_of_data_set(benchmark.folder)},
          {"episodes", benchmark.episodes.size()},
          {"fingerprint", fingerprint_of({episodes_text(benchmark.episodes, benchmark.graph)})},
          {"origin", benchmark.origin},
          {"seed", benchmark.seed},
          {"mix", name_of(benchmark.mix)},
          {"siting", name_of(benchmark.siting)},
          {"u_turns", name_of(benchmark.u_turns)},
          {"touchdown", has_touchdowns_instructions(benchmark)},
          {"pictures_version", kPicturesVersion},
          {"suite", suite != nullptr
                        ? suite_json(*suite, benchmark, options, episodes, std::move(knows))
                        : Json()}};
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
