#include "rulenav/inject/detail/stored_panoramas.h"

#include "rulenav/camera/marked_image.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/inject/panorama_writer.h"

namespace rulenav {

PanoramaFiles::PanoramaFiles(const fs::path& level, std::string_view node)
    : panorama(level / kPanoramasFolder / (file_name_of(node) + ".jpg")),
      shape_mask(level / kMasksFolder / (file_name_of(node) + ".shape.png")),
      rule_mask(level / kMasksFolder / (file_name_of(node) + ".rule.png")) {}

std::string PanoramaFiles::fingerprint() const {
  std::string hashes;
  for (const fs::path& file : {panorama, shape_mask, rule_mask})
    hashes += fs::exists(file) ? fingerprint_of({read_bytes(file, kMaxImageBytes)}) : "missing";
  return fingerprint_of({hashes});
}

std::map<NodeId, std::string> stored_panoramas(const Graph& graph, const fs::path& level,
                                               Journal& journal) {
  std::map<NodeId, std::string> stored;
  if (!fs::is_directory(level / kPanoramasFolder) && !fs::is_directory(level / kMasksFolder))
    return stored;
  for (const NodeId node : graph.node_ids()) {
    const PanoramaFiles files(level, graph.name(node));
    if (is_marked(fs::exists(files.panorama) ? files.panorama : files.shape_mask)) stored[node];
  }
  for (const Json& result : journal.results()) {
    if (!result.contains("line") || !result["line"].contains("node")) continue;
    const std::string name = result["line"]["node"];
    const NodeId node = graph.nodes().find(name);
    const PanoramaFiles files(level, name);
    // Panoramas without a mark are known by their journal alone.
    if (node && (stored.contains(node) || !fs::exists(files.panorama) ||
                 result["files"] == files.fingerprint() || is_damaged_image(files.panorama))) {
      stored[node] = result.value("original", "");
    }
  }
  return stored;
}

void refuse_edited_panoramas(const fs::path& level, Journal& journal) {
  for (const Json& result : journal.results()) {
    if (!result.contains("line") || !result["line"].contains("node")) continue;
    const PanoramaFiles files(level, result["line"]["node"].get<std::string>());
    if (result["files"] == files.fingerprint()) continue;
    for (const fs::path& file : {files.panorama, files.shape_mask, files.rule_mask}) {
      refuse_stranger(file, [&](std::string_view /*start*/) {
        return is_marked(file) || is_damaged_image(file);
      });
    }
  }
}

}  // namespace rulenav
