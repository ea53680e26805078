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

/// Writes <id>_<heading>.jpg for each link out of the nodes, the heading in whole degrees. Views
/// that an earlier job made of the same pictures are kept.
ExportedViews export_views(const LevelPictures& pictures, std::span<const NodeId> nodes,
                           const ViewOptions& options, const fs::path& folder,
                           const Progress& progress = {});

}  // namespace rulenav
