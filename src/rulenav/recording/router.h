#pragma once

#include "rulenav/routing/route_finder.h"

namespace rulenav {

/// A RouteFinder that heeds the signs which `watch` found in some recordings.
class Router : public RouteFinder {
 public:
  /// Each of `signs` is a signs.geojson, or its folder. Signs less likely than `risk` are left out.
  explicit Router(osm::RoadMap map, std::span<const fs::path> signs = {}, double risk = 0.5,
                  std::optional<UTurns> u_turns = {});
};

}  // namespace rulenav
