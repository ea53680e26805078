#include "rulenav/inject/injection.h"

#include <nlohmann/json.hpp>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/injection_record.h"
#include "rulenav/inject/injection_account.h"
#include "rulenav/rules/rules_io.h"

namespace rulenav {
namespace {

constexpr std::string_view kPlannedFile = "planned.jsonl";
constexpr std::string_view kJournalFile = "injection.journal";

void refuse_to_touch_originals(const Studio& studio, const fs::path& place, bool injected_before) {
  for (const std::string_view name : {kPanoramasFolder, kMasksFolder, kPatchesFolder}) {
    const fs::path output = place / name;
    if (studio.photographs() != nullptr &&
        same_place(studio.photographs()->store().folder(), output)) {
      Source{output}.fail("these panoramas lie where the output goes",
                          "Move the originals out of the level's folder");
    }
    if (!injected_before && fs::is_directory(output) && !fs::is_empty(output)) {
      Source{output}.fail("`rulenav inject` did not write this, and would replace it",
                          "Move it away");
    }
  }
}

std::vector<Posting> postings_in(const Rules& rules) {
  std::vector<Posting> postings;
  for (const Rule& rule : rules.all()) postings.push_back(rule.posting);
  return postings;
}

void keep_patches_of(const Cast& cast, const fs::path& folder) {
  std::set<std::string> names;
  for (const Casting& sign : cast.signs) {
    for (const Take& take : sign.takes) names.insert(take.patch);
  }
  keep_only(folder, names);
}

}  // namespace

Injection inject(Benchmark& benchmark, const fs::path& folder, const InjectOptions& options) {
  if (options.specialists.retoucher && !options.store_panoramas) {
    throw Error("painted signs cannot be drawn again later", "Leave out --signs-only");
  }
  const Graph& graph = benchmark.graph;
  const Rules before = benchmark.rules(options.level);
  const fs::path place = level_folder(folder, options.level);
  const FolderLock lock(place);
  const std::optional<InjectionRecord> earlier = read_injection_record(place);
  const Studio studio(benchmark, options.source);
  refuse_to_touch_originals(studio, place, earlier.has_value());
  const auto progress = [&](const char* phase) {
    return options.progress ? options.progress(phase) : Progress();
  };

  const bool again =
      earlier && earlier->is_about(before, graph) && fs::exists(place / kPlannedFile);
  const std::vector<Posting> planned =
      again ? postings_in(Rules(
                  graph, read_postings(read_text(place / kPlannedFile), graph, benchmark.catalogue),
                  benchmark.catalogue, benchmark.traveller))
            : postings_in(before);
  // A design with no artwork is refused before anything is changed.
  for (const Posting& posting : planned) studio.stage().plates.of(posting);
  if (!again) write_atomically(place / kPlannedFile, postings_text(before, graph));
  InjectionRecord record{.postings = {fingerprint_of_signs(before, graph)},
                         .source = std::string(options.source.kind()),
                         .eye_height = options.source.eye_height,
                         .range = options.source.range};
  write_injection_record(place, record, Json::object());

  Journal journal(place / kJournalFile);
  const Auditions auditions(studio.stage(), benchmark.catalogue, options.specialists, journal,
                            place / kPatchesFolder);
  Injection injection{cast_signs(graph, planned, auditions, progress("signs"))};
  std::vector<Casting> standing;
  std::vector<Posting> postings;
  std::set<std::string> problems;
  for (const Casting& sign : injection.cast.signs) {
    if (sign.fate == Fate::kNoPanorama) problems.insert(sign.problem);
    if (sign.fate != Fate::kStands) continue;
    standing.push_back(sign);
    postings.push_back(sign.standing());
  }

  const WrittenPanoramas written =
      write_panoramas(studio.stage(), options.store_panoramas ? standing : std::span<Casting>(),
                      auditions, journal, place, progress("panoramas"));
  problems.insert(written.problems.begin(), written.problems.end());
  injection.problems.assign(problems.begin(), problems.end());
  injection.panoramas = record.panoramas = written.count;
  const Json account = account_of(injection, options, studio.stage(), postings, place);

  // Whichever postings a kill leaves in place, the next job knows them for its own.
  benchmark.levels[options.level] = postings;
  record.postings.push_back(fingerprint_of_signs(benchmark.rules(options.level), graph));
  write_injection_record(place, record, Json::object());
  write_level(benchmark, options.level, folder);
  record.postings.erase(record.postings.begin());
  record.finished = true;
  write_injection_record(place, record, account);
  journal.tidy();
  keep_patches_of(injection.cast, place / kPatchesFolder);
  return injection;
}

}  // namespace rulenav
