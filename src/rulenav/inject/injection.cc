#include "rulenav/inject/injection.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/injection_record.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/inject/detail/stored_panoramas.h"
#include "rulenav/inject/injection_account.h"
#include "rulenav/rules/rules_io.h"

namespace rulenav {
namespace {

constexpr std::string_view kJournalFile = "injection.journal";

void refuse_to_touch_originals(const RenderResources& resources, const fs::path& place,
                               bool injected_before) {
  check_replaceable(place / kLabelsFile, json_with({"signs"}));
  if (is_edited(place / kInjectionFile)) check_replaceable(place / kInjectionFile);
  for (const std::string_view name : {kPanoramasFolder, kMasksFolder, kPatchesFolder}) {
    const fs::path output = place / name;
    if (resources.photographs() != nullptr &&
        same_place(resources.photographs()->store().folder(), output)) {
      Source{output}.fail("these panoramas lie where the output goes",
                          "Move the originals out of the level's folder");
    }
    if (!injected_before && fs::is_directory(output) && !fs::is_empty(output)) {
      Source{output}.fail("`rulenav inject` did not write this, and would replace it",
                          "Move it away");
    }
  }
}

std::vector<Sign> postings_in(const Rules& rules) {
  return {rules.signs().begin(), rules.signs().end()};
}

void keep_patches_of(const Placement& placement, const fs::path& folder) {
  std::set<std::string> names;
  for (const PlacedSign& sign : placement.signs) {
    for (const PlacementAttempt& attempt : sign.takes) names.insert(attempt.patch);
  }
  if (!fs::is_directory(folder)) return;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const bool is_patch = file.extension() == ".png" && is_fingerprint(file.stem().string());
    if (!is_patch) names.insert(file.filename());
  }
  keep_only(folder, names);
}

std::map<std::string, std::string> methods_of(const InjectOptions& options) {
  const auto& [road_finder, retoucher, judge] = options.specialists;
  std::map<std::string, std::string> methods{
      {"road_mask", road_finder ? road_finder.name : "geometry"},
      {"synthesis", retoucher ? retoucher.name : "composite"}};
  if (judge) methods["score_model"] = judge.name;
  std::string packs;
  for (const fs::path& pack : options.source.packs)
    packs += fs::canonical(pack).filename().string() + '/';
  if (!packs.empty()) methods["artwork"] = fingerprint_of({packs});
  return methods;
}

/// Why this job would not make the stored panoramas again; empty if it would, or there are none.
std::string why_panoramas_would_go(const InjectionRecord& earlier, const InjectionRecord& now,
                                   bool same_signs, const InjectOptions& options,
                                   const RenderContext& context,
                                   const std::map<NodeId, std::string>& stored) {
  if (stored.empty()) return "";
  if (!options.store_panoramas) return "--signs-only stores none";
  if (!same_signs) return "the level's signs have changed";
  if (earlier.source != now.source) return formatted("their source is \"{}\"", earlier.source);
  // A record that is unfinished may not say how its pictures were made.
  if (earlier.eye_height != now.eye_height || earlier.range != now.range ||
      (!earlier.methods.empty() && earlier.methods != now.methods)) {
    return "they were made with other options";
  }
  if (!earlier.finished) return "";
  for (const auto& [node, original] : stored) {
    try {
      if (context.backdrop.fingerprint(node) == original || original.empty()) continue;
    } catch (const Error&) {
      return formatted("the original of {} is missing", excerpt(context.graph.name(node)));
    }
    return formatted("the original of {} has changed", excerpt(context.graph.name(node)));
  }
  return "";
}

struct InjectionPlan {
  std::vector<Sign> postings;
  InjectionRecord record;
};

/// Marks the level as unfinished. The caller holds its lock.
InjectionPlan begin_injection(const Benchmark& benchmark, const fs::path& place,
                              const InjectOptions& options, const RenderResources& resources) {
  if (options.specialists.retoucher && !options.store_panoramas)
    throw Error("painted signs cannot be drawn again later", "Leave out --signs-only");
  const Graph& graph = benchmark.graph;
  const Rules before = benchmark.rules(options.level);
  const std::optional<InjectionRecord> earlier = read_injection_record(place);
  refuse_to_touch_originals(resources, place, earlier.has_value());

  const bool again =
      earlier && earlier->is_about(before, graph) && fs::exists(place / kPlannedFile);
  InjectionPlan plan{postings_in(before),
                     {.postings = {fingerprint_of_signs(before, graph)},
                      .source = std::string(options.source.kind()),
                      .eye_height = options.source.eye_height,
                      .range = options.source.range,
                      .methods = methods_of(options)}};
  if (earlier && fs::is_directory(place / kPanoramasFolder)) {
    Journal journal(place / kJournalFile);
    refuse_edited_panoramas(place, journal);
    const std::string cause =
        options.overwrite
            ? ""
            : why_panoramas_would_go(*earlier, plan.record, again, options, resources.context(),
                                     stored_panoramas(graph, place, journal));
    if (!cause.empty()) {
      Source{place / kPanoramasFolder}.fail(
          "these injected panoramas would go, as " + cause,
          "Give --overwrite, or inject into a copy of the benchmark");
    }
  }
  if (again) {
    plan.postings = postings_in(
        Rules(graph, read_postings(read_text(place / kPlannedFile), graph, benchmark.catalogue),
              benchmark.catalogue, benchmark.traveller));
  }
  // A design with no artwork is refused before anything is changed.
  for (const Sign& posting : plan.postings) resources.context().plates.of(posting);
  if (!again)
    write_output(place / kPlannedFile, postings_text(before, graph), containing(R"("design":)"));
  write_injection_record(place, plan.record, Json::object());
  return plan;
}

std::vector<fs::path> shares_in(const fs::path& place) {
  std::vector<fs::path> journals;
  for (const fs::path& file : fs::directory_iterator(place)) {
    if (file.stem() == kJournalFile && file.extension().string().contains("-of-"))
      journals.push_back(file);
  }
  return journals;
}

Progress progress_of(const InjectOptions& options, const char* phase) {
  return options.progress ? options.progress(phase) : Progress();
}

std::vector<PlacedSign> standing_in(const Placement& placement) {
  std::vector<PlacedSign> standing = placement.signs;
  std::erase_if(standing,
                [](const PlacedSign& sign) { return sign.fate != PlacementStatus::kStands; });
  return standing;
}

}  // namespace

void inject_share(const Benchmark& benchmark, const fs::path& folder, const InjectOptions& options,
                  InjectStage stage, Shard shard) {
  // Refuses a level that is not there, before its folder is made.
  benchmark.rules(options.level);
  const fs::path place = level_folder(folder, options.level);
  const RenderResources resources(benchmark, options.source);
  const auto search_in = [&](Journal& journal) {
    return PlacementSearch(resources.context(), benchmark.catalogue, options.specialists, journal,
                           place / kPatchesFolder);
  };
  InjectionPlan plan;
  Placement placement;
  {
    // The first to come places the signs, and the others find that in the journal.
    const FolderLock lock(place, true);
    plan = begin_injection(benchmark, place, options, resources);
    if (stage == InjectStage::kPanoramas) {
      Journal common(place / kJournalFile);
      for (const fs::path& share : shares_in(place)) common.consult(share);
      placement = place_signs(benchmark.graph, plan.postings, search_in(common),
                              progress_of(options, "signs"));
    }
  }

  Journal own(place / formatted("{}.{}-of-{}", kJournalFile, shard.index, shard.count));
  own.consult(place / kJournalFile);
  if (stage == InjectStage::kSigns) {
    make_first_attempts(benchmark.graph, plan.postings, search_in(own), shard,
                        progress_of(options, "signs"));
  } else if (options.store_panoramas) {
    write_some_panoramas(resources.context(), standing_in(placement), search_in(own), own, place,
                         shard, progress_of(options, "panoramas"));
  }
}

Injection inject(Benchmark& benchmark, const fs::path& folder, const InjectOptions& options) {
  const Graph& graph = benchmark.graph;
  benchmark.rules(options.level);
  const fs::path place = level_folder(folder, options.level);
  const FolderLock lock(place);
  const RenderResources resources(benchmark, options.source);
  auto [planned, record] = begin_injection(benchmark, place, options, resources);

  Journal journal(place / kJournalFile);
  for (const fs::path& share : shares_in(place)) journal.consult(share);
  const PlacementSearch search(resources.context(), benchmark.catalogue, options.specialists,
                               journal, place / kPatchesFolder);
  Injection injection{place_signs(graph, planned, search, progress_of(options, "signs"))};
  std::vector<PlacedSign> standing = standing_in(injection.cast);
  std::vector<Sign> postings;
  std::set<std::string> problems;
  for (const PlacedSign& sign : injection.cast.signs) {
    if (sign.fate == PlacementStatus::kNoPanorama) problems.insert(sign.problem);
    if (sign.fate == PlacementStatus::kStands) postings.push_back(sign.standing());
  }

  const WrittenPanoramas written = write_panoramas(
      resources.context(), options.store_panoramas ? standing : std::span<PlacedSign>(), search,
      journal, place, progress_of(options, "panoramas"));
  problems.insert(written.problems.begin(), written.problems.end());
  injection.problems.assign(problems.begin(), problems.end());
  injection.panoramas = record.panoramas = written.count;
  const Json account = account_of(injection, options, resources.context(), postings, place);

  // Whichever postings a kill leaves in place, the next job knows them for its own.
  benchmark.levels[options.level] = postings;
  record.postings.push_back(fingerprint_of_signs(benchmark.rules(options.level), graph));
  write_injection_record(place, record, Json::object());
  write_signs(benchmark, options.level, folder);
  record.postings.erase(record.postings.begin());
  record.finished = true;
  write_injection_record(place, record, account);
  journal.tidy();
  for (const fs::path& share : shares_in(place)) fs::remove(share);
  keep_patches_of(injection.cast, place / kPatchesFolder);
  return injection;
}

}  // namespace rulenav
