#pragma once

#include "rulenav/core/parallel.h"
#include "rulenav/inject/level_pictures.h"

namespace rulenav {

struct ViewOptions {
  Camera camera;  ///< Its heading is set for each view.
  /// If given, a link's view is the nearest of this many slices, not the one along the link.
  std::optional<int> slices;
};

struct ExportedViews {
  std::size_t count = 0;
  std::vector<std::string> problems;  ///< One for each panorama that was missing or damaged.
};

/// By node, and then by the heading in its file's name.
using WantedViews = std::map<NodeId, std::map<int, Camera>>;

/// Adds the view, and returns the name of its file: <id>_<heading>.jpg, in whole degrees.
std::string want_view(WantedViews& views, const Graph& graph, NodeId node, const Camera& camera);

/// Views that an earlier job made of the same pictures are kept.
ExportedViews export_views(const LevelPictures& pictures, const WantedViews& views,
                           const fs::path& folder, const Progress& progress = {});
/// The view along each link out of the nodes.
ExportedViews export_views(const LevelPictures& pictures, std::span<const NodeId> nodes,
                           const ViewOptions& options, const fs::path& folder,
                           const Progress& progress = {});

}  // namespace rulenav
