#include "rulenav/inject/level_pictures.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/injection_record.h"
#include "rulenav/inject/panorama_writer.h"
#include "rulenav/render/renderer.h"

namespace rulenav {
namespace {

std::unique_ptr<Backdrop> open_backdrop(const Benchmark& benchmark, const PictureSource& source) {
  const Graph& graph = benchmark.graph;
  if (source.panoramas.empty()) {
    return std::make_unique<StreetRenderer>(
        graph, RenderOptions{.seed = benchmark.seed, .eye_height = source.eye_height},
        benchmark.pois);
  }
  auto photographs = std::make_unique<Photographs>(graph, open_panorama_store(source.panoramas),
                                                   source.cache_bytes);
  if (std::ranges::none_of(graph.node_ids(),
                           [&](NodeId node) { return photographs->contains(node); })) {
    Source{source.panoramas}.fail(
        "none of these panoramas is of a node of the graph",
        formatted("Name each after its node, as {}.jpg", file_name_of(graph.name(NodeId(0)))));
  }
  return photographs;
}

}  // namespace

RenderResources::RenderResources(const Benchmark& benchmark, const PictureSource& source)
    : backdrop_(open_backdrop(benchmark, source)),
      artwork_(benchmark.catalogue, source.packs),
      plates_(benchmark.graph, artwork_, benchmark.seed),
      context_{benchmark.graph, *backdrop_, plates_, source.eye_height, source.range} {}

Overlay::Overlay(const Graph& graph, const Backdrop& backdrop, const fs::path& folder,
                 std::size_t cache_bytes)
    : backdrop_(&backdrop), changed_(graph, open_image_folder(folder), cache_bytes) {}

LevelPictures::LevelPictures(const Benchmark& benchmark, const fs::path& folder, int level,
                             PictureSource source) {
  const Rules rules = benchmark.rules(level);
  const fs::path place = level_folder(folder, level);
  const std::optional<InjectionRecord> record = read_injection_record(place);
  const bool injected = record && record->finished && record->source == source.kind() &&
                        record->is_about(rules, benchmark.graph);
  if (injected) {
    source.eye_height = record->eye_height;
    source.range = record->range;
  } else if (!rules.signs().empty()) {
    if (!source.panoramas.empty()) {
      Source{place}.fail(
          "this level's signs have not been put into photographs",
          formatted("Run `rulenav inject` with --level {} and --panoramas first", level));
    }
    if (benchmark.siting == Siting::kFixed) {
      warn(formatted(
          "Level {} has not been injected into rendered streets, so a sign may be hidden. "
          "`rulenav inject --signs-only` sees that each is legible.",
          level));
    }
  }

  const bool stored = injected && record->panoramas > 0;
  if (stored) source.cache_bytes /= 2;
  resources_ = std::make_unique<RenderResources>(benchmark, source);
  if (!stored) {
    drawn_ = std::make_unique<SignedPictures>(resources_->context(), benchmark.levels.at(level));
    return;
  }
  // A panorama that had been deleted would quietly show no sign.
  for_each_record(read_text(place / kLabelsFile), [&](const JsonValue& line) {
    const fs::path file = place / kPanoramasFolder / (file_name_of(line.at("node").id()) + ".jpg");
    if (!fs::exists(file))
      Source{file}.fail("this injected panorama is missing", "Run `rulenav inject` again");
  });
  stored_ = std::make_unique<Overlay>(benchmark.graph, resources_->context().backdrop,
                                      place / kPanoramasFolder, source.cache_bytes);
}

const Pictures& LevelPictures::with_signs() const {
  if (stored_) return *stored_;
  return *drawn_;
}

std::string LevelPictures::fingerprint(NodeId node) const {
  const Backdrop& source = stored_ ? stored_->source_of(node) : resources_->context().backdrop;
  return or_bad_panorama([&] { return source.fingerprint(node); }) +
         (drawn_ ? drawn_->fingerprint_of_signs(node) : "");
}

}  // namespace rulenav
