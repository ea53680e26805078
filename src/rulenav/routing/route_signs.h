#pragma once

#include "rulenav/osm/road_map.h"

namespace rulenav {

/// What signs that were seen add to a map's rules.
struct RouteSigns {
  struct Unheeded {
    std::string name;  ///< Such as "sign 4 of drive/signs.geojson".
    std::string category;
    std::optional<Vec2> position;  ///< In the map's plane.

    std::string_view reason() const {
      return position ? "no street of the map fits it" : "it has no position";
    }
  };

  std::vector<Regulation> regulations;
  std::vector<std::string> names;  ///< Of their signs.
  std::vector<Unheeded> unheeded;
  std::vector<std::string> warnings;
};

}  // namespace rulenav
