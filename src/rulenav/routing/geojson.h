#pragma once

#include "rulenav/core/json.h"
#include "rulenav/streets/geo.h"

namespace rulenav {

/// Longitude first, to about a centimetre.
inline Json coordinates_of(LatLng place) { return {rounded(place.lng, 7), rounded(place.lat, 7)}; }

/// With null coordinates it has no geometry.
inline Json feature(std::string_view type, const Json& coordinates, const Json& properties) {
  return {{"type", "Feature"},
          {"geometry",
           coordinates.is_null() ? Json() : Json{{"type", type}, {"coordinates", coordinates}}},
          {"properties", properties}};
}

/// A FeatureCollection with these other members, and a line for each feature.
inline std::string geojson_text(const Json& members, const Json& features) {
  Json head{{"type", "FeatureCollection"}};
  head.update(members);
  std::string text = json_text(head);
  text.back() = ',';
  text += "\"features\":[";
  for (const Json& each : features) text += (text.ends_with('[') ? "\n" : ",\n") + json_text(each);
  return text + "\n]}\n";
}

}  // namespace rulenav
