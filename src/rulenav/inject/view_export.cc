#include "rulenav/inject/view_export.h"

#include <atomic>
#include <set>

#include "rulenav/camera/jpeg.h"
#include "rulenav/camera/marked_image.h"
#include "rulenav/camera/projection.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/journal.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/inject/placement_search.h"

namespace rulenav {
namespace {

constexpr std::string_view kViewJournalFile = ".views.journal";

void export_view(const LevelPictures& pictures, NodeId node, const Camera& camera,
                 const std::string& source, const fs::path& file, Journal& journal,
                 const std::set<Json>& written_before) {
  const std::string key =
      fingerprint_of({program_version(), source, file.filename().string(),
                      formatted("{} {} {} {} {}", camera.heading.degrees(), camera.pitch,
                                camera.fov, camera.size.width, camera.size.height)});
  bool in_journal = false;
  journal.result(
      key,
      [&] {
        refuse_stranger(file, [&](std::string_view /*start*/) {
          return is_marked(file) || (in_journal && is_damaged_image(file)) ||
                 written_before.contains(fingerprint_of({read_bytes(file, kMaxImageBytes)}));
        });
        const std::string jpeg = marked(
            encode_jpeg(or_bad_panorama([&] { return pictures.with_signs().view(node, camera); })));
        write_atomically(file, jpeg);
        return Json(fingerprint_of({jpeg}));
      },
      [&](const Json& stored) {
        in_journal = true;
        return fs::exists(file) && stored == fingerprint_of({read_bytes(file, kMaxImageBytes)});
      });
}

int whole_degrees(Heading heading) { return cvRound(heading.degrees()) % 360; }

std::string name_of_view(const Graph& graph, NodeId node, int degrees) {
  return formatted("{}_{}.jpg", file_name_of(graph.name(node)), degrees);
}

}  // namespace

std::string want_view(WantedViews& views, const Graph& graph, NodeId node, const Camera& camera) {
  views[node].emplace(whole_degrees(camera.heading), camera);
  return name_of_view(graph, node, whole_degrees(camera.heading));
}

ExportedViews export_views(const LevelPictures& pictures, std::span<const NodeId> nodes,
                           const ViewOptions& options, const fs::path& folder,
                           const Progress& progress) {
  const Graph& graph = pictures.resources().context().graph;
  WantedViews views;
  for (const NodeId node : nodes) {
    const Heading yaw = graph.nodes()[node].yaw;
    for (const Link& link : graph.exits(node)) {
      Camera camera = options.camera;
      camera.heading =
          options.slices
              ? slice_heading(yaw, slice_of(yaw, link.heading, *options.slices), *options.slices)
              : link.heading;
      views[node].emplace(whole_degrees(link.heading), camera);
    }
  }
  return export_views(pictures, views, folder, progress);
}

ExportedViews export_views(const LevelPictures& pictures, const WantedViews& views,
                           const fs::path& folder, const Progress& progress) {
  const std::vector nodes(std::from_range, std::views::keys(views));
  const Graph& graph = pictures.resources().context().graph;
  if (const Photographs* originals = pictures.resources().photographs();
      originals != nullptr && same_place(originals->store().folder(), folder)) {
    Source{folder}.fail("this folder holds the original panoramas", "Choose another --out");
  }
  const FolderLock lock(folder);
  Journal journal(folder / kViewJournalFile);
  const auto written_before = journal.results() | std::ranges::to<std::set>();
  std::atomic<std::size_t> count = 0;
  std::vector<std::string> problems(nodes.size());
  const auto export_node = [&](std::size_t i) {
    const NodeId node = nodes[i];
    try {
      const std::string source = pictures.fingerprint(node);
      for (const auto& [degrees, camera] : views.at(node)) {
        export_view(pictures, node, camera, source, folder / name_of_view(graph, node, degrees),
                    journal, written_before);
        ++count;
      }
    } catch (const BadPanorama& error) {
      problems[i] = error.what();
    }
  };
  parallel_for(nodes.size(), export_node, progress);
  journal.tidy();
  std::erase(problems, "");
  return {count, problems};
}

}  // namespace rulenav
