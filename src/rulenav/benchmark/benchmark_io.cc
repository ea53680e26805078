#include "rulenav/benchmark/benchmark_io.h"

#include <set>

#include "rulenav/benchmark/injection_record.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav {
namespace {

constexpr std::string_view kIndexFile = "benchmark.json";
constexpr std::string_view kEpisodesFile = "episodes.jsonl";
constexpr std::string_view kCatalogueFile = "catalogue.json";
constexpr std::string_view kPoisFile = "pois.jsonl";
constexpr std::string_view kUnsignedFile = "unsigned.jsonl";
constexpr std::string_view kPostingsFile = "postings.jsonl";
constexpr std::string_view kForbiddenFile = "forbidden.tsv";

Benchmark read_contents(const fs::path& folder, const JsonValue& index) {
  Graph graph = read_graph(folder / "graph");
  std::vector<Episode> episodes = read_episodes(read_text(folder / kEpisodesFile), graph);
  if (std::cmp_less(episodes.size(), index.at("episodes").integer())) {
    warn(formatted("{} has {} episodes, and was built with {}.", (folder / kEpisodesFile).string(),
                   episodes.size(), index.at("episodes").integer()));
  }
  Benchmark benchmark{std::move(graph), std::move(episodes), Catalogue()};
  benchmark.catalogue.extend(read_text(folder / kCatalogueFile));
  benchmark.traveller = parse_named<Traveller>(index.at("traveller").text(), index.source());
  benchmark.origin = index.at("origin").text();
  if (const auto suite = index.find("suite")) benchmark.suite = suite->text();
  const JsonValue seed = index.at("seed");
  benchmark.seed =
      seed.raw().is_number_unsigned() ? seed.raw().get<std::uint64_t>() : seed.integer();
  benchmark.betweenness_samples = index.at("betweenness_samples").integer();
  const auto read_choice = [&]<Named E>(std::string_view key, E& value) {
    if (const auto given = index.find(key)) value = parse_named<E>(given->text(), given->source());
  };
  read_choice("mix", benchmark.mix);
  read_choice("u_turns", benchmark.u_turns);
  read_choice("siting", benchmark.siting);
  read_choice("traffic_side", benchmark.traffic_side);
  if (index.find("pois")) benchmark.pois = read_pois(read_text(folder / kPoisFile));
  if (index.find("roadways") && !benchmark.graph.has_roadways())
    Source{folder / "graph" / kRoadwaysFile}.fail("it is missing", "Restore it, or build again");
  if (index.find("unsigned")) {
    benchmark.unsigned_rules =
        read_regulations(read_text(folder / kUnsignedFile), benchmark.graph, benchmark.catalogue);
  }
  for (const JsonValue& level : index.at("levels").items()) {
    benchmark.levels[static_cast<int>(level.integer())] =
        read_postings(read_text(level_folder(folder, level.integer()) / kPostingsFile),
                      benchmark.graph, benchmark.catalogue);
  }
  return benchmark;
}

std::string index_text(const Benchmark& benchmark) {
  Json index{{"format", kFormatVersion},
             {"rulenav", program_version()},
             {"origin", benchmark.origin},
             {"seed", benchmark.seed},
             {"betweenness_samples", benchmark.betweenness_samples},
             {"traveller", name_of(benchmark.traveller)},
             {"episodes", benchmark.episodes.size()},
             {"levels", std::views::keys(benchmark.levels) | std::ranges::to<std::vector>()}};
  if (benchmark.mix != Mix::kPaper) index["mix"] = name_of(benchmark.mix);
  if (benchmark.siting != Siting::kFixed || benchmark.u_turns != UTurns::kAnywhere) {
    index.update({{"format", kBenchmarkFormatVersion},
                  {"siting", name_of(benchmark.siting)},
                  {"traffic_side", name_of(benchmark.traffic_side)},
                  {"u_turns", name_of(benchmark.u_turns)}});
  }
  if (!benchmark.pois.empty())
    index.update({{"format", kLandmarkFormatVersion}, {"pois", benchmark.pois.size()}});
  if (benchmark.graph.has_roadways())
    index.update({{"format", kStreetsFormatVersion}, {"roadways", true}});
  if (!benchmark.unsigned_rules.empty()) index["unsigned"] = benchmark.unsigned_rules.size();
  if (!benchmark.credit().empty()) index["credit"] = benchmark.credit();
  if (!benchmark.suite.empty()) {
    // A suite's bytes are the same in every version.
    index.erase("rulenav");
    index["suite"] = benchmark.suite;
  }
  return json_text(index, 2) + '\n';
}

/// Every file that a benchmark can have besides its index, with no contents if this one lacks it.
using BenchmarkFiles = std::map<fs::path, std::optional<std::string>>;

BenchmarkFiles files_of(const Benchmark& benchmark, const fs::path& folder,
                        std::string_view osm_account) {
  const Graph& graph = benchmark.graph;
  const auto unless_empty = [](std::string text) {
    return text.empty() ? std::nullopt : std::optional(std::move(text));
  };
  BenchmarkFiles files;
  files[folder / "graph/nodes.txt"] = nodes_text(graph);
  files[folder / "graph/links.txt"] = links_text(graph);
  files[folder / "graph" / kRoadwaysFile] = unless_empty(roadways_text(graph));
  files[folder / kUnsignedFile] = unless_empty(lines_text(benchmark.unsigned_rules, graph));
  files[folder / kEpisodesFile] = episodes_text(benchmark.episodes, graph);
  files[folder / kCatalogueFile] = benchmark.catalogue.to_text();
  files[folder / kOsmAccountFile] = unless_empty(std::string(osm_account));
  files[folder / kPoisFile] = unless_empty(pois_text(benchmark.pois));
  for (int level = 0; level <= kLevels; ++level) {
    const fs::path place = level_folder(folder, level);
    for (const std::string_view name : {kPostingsFile, kForbiddenFile, kRegulationsFile})
      files[place / name] = std::nullopt;
  }
  for (const int level : std::views::keys(benchmark.levels)) {
    const fs::path place = level_folder(folder, level);
    const Rules rules = benchmark.rules(level);
    files[place / kPostingsFile] = postings_text(rules, graph);
    files[place / kForbiddenFile] = forbidden_text(rules, graph);
    files[place / kRegulationsFile] = unless_empty(regulations_text(rules, graph));
  }
  return files;
}

/// An input or an edited file may stay in a new benchmark, so long as it comes out as it is.
void refuse_to_lose(const BenchmarkFiles& files, std::span<const fs::path> inputs) {
  for (const auto& [file, contents] : files) {
    if (!fs::is_regular_file(file)) continue;
    // A stranger's file that this benchmark has no use for is left where it is.
    if (!contents && !is_edited(file) && !is_replaceable(file)) continue;
    if (contents == read_bytes(file, kMaxTextBytes)) continue;
    for (const fs::path& input : inputs) {
      refuse_to_overwrite(input, file);
      if (file.parent_path().filename() != "graph") continue;
      for (const fs::path& place : {input, input / "graph"})
        refuse_to_overwrite(place / file.filename(), file);
    }
    check_replaceable(file);
  }
}

/// The file is derived from the others, so it holds nothing of the user's.
void rewrite_forbidden(const fs::path& file, const Rules& rules, const Graph& graph) {
  fs::remove(file);
  write_output(file, forbidden_text(rules, graph));
}

}  // namespace

fs::path level_folder(const fs::path& folder, std::int64_t level) {
  return folder / formatted("level-{}", level);
}

void write_signs(const Benchmark& benchmark, int level, const fs::path& folder) {
  const Graph& graph = benchmark.graph;
  const Rules rules = benchmark.rules(level);
  const fs::path place = level_folder(folder, level);
  const TextFile stored = read_text(place / kPostingsFile);
  const std::string as_understood =
      postings_text(Rules(graph, read_postings(stored, graph, benchmark.catalogue),
                          benchmark.catalogue, benchmark.traveller),
                    graph);
  if (const std::string postings = postings_text(rules, graph); postings != as_understood) {
    // A file without a checksum shows an edit only by its wording.
    if (is_edited(stored.name) || stored.text != as_understood) {
      const fs::path copy = place / formatted("edited-{}.jsonl", fingerprint_of({stored.text}));
      write_output(copy, stored.text);
      warn(formatted("{} changes. Your version is kept as {}.", stored.name, copy.string()));
    }
    // So that a kill cannot leave the two files at odds.
    fs::remove(place / kForbiddenFile);
    update_output(stored.name, postings);
  }
  rewrite_forbidden(place / kForbiddenFile, rules, graph);
}

bool holds_benchmark(const fs::path& folder) {
  return has_signature(folder / kIndexFile, json_with({"betweenness_samples", "unfinished"}));
}

void check_benchmark_destination(const fs::path& folder) {
  if (holds_benchmark(folder)) return;
  std::vector paths{folder / kIndexFile, folder / "graph", folder / kEpisodesFile,
                    folder / kCatalogueFile, folder / kOsmAccountFile};
  for (int level = 0; level <= kLevels; ++level) paths.push_back(level_folder(folder, level));
  for (const fs::path& path : paths) {
    if (fs::exists(path)) {
      Source{path}.fail("it is not part of a benchmark, and would be overwritten",
                        "Choose another --out");
    }
  }
}

bool has_current_pictures(const Benchmark& benchmark, int level, const fs::path& folder) {
  const auto record = read_injection_record(level_folder(folder, level));
  return record && record->finished && record->is_about(benchmark.rules(level), benchmark.graph);
}

void write_benchmark(const Benchmark& benchmark, const fs::path& folder,
                     std::string_view osm_account, std::span<const fs::path> inputs) {
  check_benchmark_destination(folder);
  const FolderLock lock(folder);
  const BenchmarkFiles files = files_of(benchmark, folder, osm_account);
  const std::string index = index_text(benchmark);
  refuse_to_lose(files, inputs);
  write_output(
      folder / kIndexFile, json_text(Json{{"format", kFormatVersion}, {"unfinished", true}}),
      [&](std::string_view older) { return older == index || json_with({"unfinished"})(older); });
  for (const auto& [file, contents] : files) {
    if (contents) {
      write_output(file, *contents);
    } else {
      remove_output(file);
    }
  }
  write_output(folder / kIndexFile, index);

  for (const int level : std::views::keys(benchmark.levels)) {
    const fs::path place = level_folder(folder, level);
    if (fs::exists(place / kInjectionFile) && !has_current_pictures(benchmark, level, folder)) {
      warn(formatted(
          "The pictures in {} are of other signs. Run `rulenav inject` again, with --overwrite.",
          place.string()));
    }
  }
}

Benchmark read_benchmark(const fs::path& folder, ForbiddenFiles forbidden) {
  if (!fs::exists(folder / kIndexFile)) {
    std::error_code unreadable;
    std::set<std::string> parts;
    for (const fs::path& part : fs::directory_iterator(folder, unreadable)) {
      if (fs::exists(part / kIndexFile, unreadable)) parts.insert(part);
    }
    if (!parts.empty()) {
      Source{folder}.fail("this holds splits, or several benchmarks",
                          "Name one of: " + joined(parts | std::views::take(kSplitNames.size())));
    }
    Source{folder}.fail("this is not a benchmark: it has no benchmark.json",
                        "Make one with `rulenav build`");
  }
  std::optional<Benchmark> read;
  with_json(read_text(folder / kIndexFile), [&](const JsonValue& index) {
    index.check_format_up_to(kStreetsFormatVersion);
    if (index.find("unfinished")) index.source().fail("the build was cut off", "Run it again");
    read = read_contents(folder, index);
  });
  Benchmark benchmark = std::move(read).value();
  benchmark.folder = fs::canonical(folder);

  for (const int level : std::views::keys(benchmark.levels)) {
    const fs::path file = level_folder(folder, level) / kForbiddenFile;
    if (forbidden == ForbiddenFiles::kRewrite) {
      rewrite_forbidden(file, benchmark.rules(level), benchmark.graph);
    } else if (fs::exists(file)) {
      check_forbidden(read_text(file), benchmark.rules(level), benchmark.graph);
    }
  }
  return benchmark;
}

}  // namespace rulenav
