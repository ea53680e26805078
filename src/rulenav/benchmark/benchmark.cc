#include "rulenav/benchmark/benchmark.h"

#include "rulenav/benchmark/manifest.h"

namespace rulenav {
namespace {

std::vector<fs::path> manifest_files(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const std::size_t before = files.size();
    for (int level = 1; level <= kLevels; ++level) {
      const fs::path file = path / formatted("insert_task{}_dataset.json", level);
      if (fs::exists(file)) files.push_back(file);
    }
    if (files.size() == before) {
      Source{path}.fail("it holds no insert_task1_dataset.json or the like", "Name the files");
    }
  }
  return files;
}

}  // namespace

Rules Benchmark::rules(int level) const {
  const auto postings = levels.find(level);
  if (postings == levels.end()) {
    throw Error(formatted("the benchmark has no Level {}", level),
                "`rulenav audit` lists its levels");
  }
  return {graph, postings->second, catalogue, traveller, u_turns};
}

std::optional<Signage> signage_of(const Benchmark& benchmark) {
  if (benchmark.siting == Siting::kFixed) return std::nullopt;
  return Signage(StreetPlan(benchmark.graph), benchmark.catalogue, benchmark.traffic_side);
}

void add_built_levels(Benchmark& benchmark, const Progress& progress) {
  const auto ranking = criticality(benchmark.graph, benchmark.episodes,
                                   {benchmark.betweenness_samples, benchmark.seed}, progress);
  const std::optional<Signage> signage = signage_of(benchmark);
  auto levels = build_levels(benchmark.graph, benchmark.episodes, ranking, benchmark.catalogue,
                             {.traveller = benchmark.traveller,
                              .seed = benchmark.seed,
                              .mix = benchmark.mix,
                              .u_turns = benchmark.u_turns,
                              .signage = signage ? &*signage : nullptr});
  for (int level = 1; level <= kLevels; ++level)
    benchmark.levels[level] = std::move(levels[level - 1]);
  benchmark.origin = "built";
}

void add_manifest_levels(Benchmark& benchmark, std::span<const fs::path> manifests) {
  for (int position = 1; const fs::path& file : manifest_files(manifests)) {
    int level = position++;
    for (int named = 1; named <= kLevels; ++named) {
      if (folded(file.filename().string()).contains(formatted("task{}-", named))) level = named;
    }
    if (level > kLevels || benchmark.levels.contains(level)) {
      Source{file}.fail(formatted("it would be Level {}, which is taken or out of range", level),
                        "Give up to four manifests, named insert_task1_dataset.json and so on");
    }
    benchmark.levels[level] = read_manifest(read_text(file), benchmark.graph, benchmark.catalogue);
  }
  benchmark.origin = "manifests";
}

}  // namespace rulenav
