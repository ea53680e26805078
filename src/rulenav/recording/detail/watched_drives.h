#pragma once

#include "rulenav/recording/detail/findings.h"

namespace rulenav {

/// One sign, by all the drives that saw it.
struct WatchedSign {
  Finding sign;  ///< As the drive that placed it best has it.
  Json feature;  ///< Likewise.
  std::vector<std::size_t> drives;
  std::vector<std::string> pictures;  ///< `data:` addresses.
};

/// What `watch` wrote, of one drive or several.
struct WatchedDrives {
  std::vector<std::string> names;
  std::string positions;  ///< As in signs.geojson.
  std::optional<Traveller> traveller;
  std::vector<WatchedSign> signs;
  std::vector<std::vector<LatLng>> tracks;
  /// The features of their comparisons that are about the map's rules and no sign, each once.
  std::vector<Json> unsigned_rules;
  std::vector<std::string> warnings;
};

/// Each is a folder of `watch`, or a file of signs such as a review saves.
WatchedDrives read_watched_drives(std::span<const fs::path> paths, const Catalogue& catalogue);

/// Of a GeoJSON position.
LatLng location_in(const JsonValue& coordinates);
const Category& category_named(const JsonValue& name, const Catalogue& catalogue);

}  // namespace rulenav
