#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "rulenav/core/files.h"
#include "rulenav/core/names.h"
#include "rulenav/streets/geo.h"

namespace rulenav {

/// What any output must say that holds streets, rules or places from OpenStreetMap.
inline constexpr std::string_view kOsmCredit =
    "Map data \u00A9 OpenStreetMap contributors, ODbL: openstreetmap.org/copyright";

inline constexpr std::size_t kMaxPois = 1'000'000;
/// Of a name or a kind. OpenStreetMap allows 255 characters.
inline constexpr std::size_t kMaxPoiTextBytes = 1024;

/// A point of interest: something by which people give directions.
struct Poi {
  LatLng location;
  std::string kind;  ///< In plain words, such as "traffic light" or "pizza restaurant".
  std::string name;  ///< Often empty.
};

/// The kinds that have a look of their own. Any other is a shop front.
enum class PoiLook : std::uint8_t {
  kShop,
  kTrafficLight,
  kChurch,
  kPlaceOfWorship,
  kPark,
  kBank,
  kBusStop,
  kBikeRental,
  kSubwayEntrance,
  kParking
};
constexpr Names<10> names_of(PoiLook) {
  return {"shop", "traffic light", "church",      "place of worship", "park",
          "bank", "bus stop",      "bike rental", "subway entrance",  "parking"};
}

PoiLook poi_look(std::string_view kind);

/// The value of one of an object's OpenStreetMap tags; empty if it lacks it.
using TagValue = std::function<std::string(std::string_view key)>;

/// Its kind is empty if the tags make it no place.
Poi poi_with_tags(LatLng location, const TagValue& tag);

/// Whether people would give directions by it. A bench, or a shop with no name, is not.
bool is_landmark(const Poi& poi);

/// Reads map2seq's `id,lat,lng,{tags}`, or JSON lines as `pois_text` writes them.
std::vector<Poi> read_pois(const TextFile& file);
std::string pois_text(std::span<const Poi> pois);

}  // namespace rulenav
