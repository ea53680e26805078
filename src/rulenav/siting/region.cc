#include "rulenav/siting/region.h"

namespace rulenav {
namespace {

struct RegionBox {
  double south, north, west, east;
  Region region;
};

constexpr Region kBritish{Siting::kUk, TrafficSide::kLeft};
constexpr Region kJapanese{Siting::kEastAsia, TrafficSide::kLeft};
constexpr Region kEuropeanOnTheLeft{Siting::kEurope, TrafficSide::kLeft};
constexpr Region kOnTheLeft{Siting::kMixed, TrafficSide::kLeft};

/// The first that holds a place counts.
constexpr auto kRegionBoxes = std::to_array<RegionBox>({
    {51.2, 61, -11, 2, kBritish},
    {49.9, 51.2, -11, 0, kBritish},
    {50.65, 51.2, 0, 1.45, kBritish},
    {22.1, 22.5, 113.5, 114.45, kBritish},         // Hong Kong and Macau
    {35.7, 36.2, 14.1, 14.7, kEuropeanOnTheLeft},  // Malta
    {34.5, 35.8, 32.2, 34.7, kEuropeanOnTheLeft},  // Cyprus
    {35, 72, -25, 40, {Siting::kEurope}},
    {24, 30, 123, 131, kJapanese},
    {30, 41.6, 129.6, 142.2, kJapanese},
    {41.6, 45.6, 139.3, 146, kJapanese},
    {5.8, 34, 66, 92.5, kOnTheLeft},   // South Asia
    {7, 20, 98, 102.5, kOnTheLeft},    // Thailand
    {-11, 7, 95, 141, kOnTheLeft},     // Malaysia and Indonesia
    {-48, -10, 112, 179, kOnTheLeft},  // Australia and New Zealand
    {-35, -17, 11, 41, kOnTheLeft},    // Southern Africa
    {-17, 4.5, 31, 42, kOnTheLeft},    // East Africa
    {18, 54, 97, 135, {Siting::kEastAsia}},
    {32.6, 72, -170, -52, {Siting::kUs}},
    {29.3, 32.6, -111.2, -98.6, {Siting::kUs}},
    {24.4, 32.6, -98.6, -79, {Siting::kUs}},
    {18.5, 22.5, -161, -154, {Siting::kUs}},
    {-56, 32.6, -118, -34.5, {Siting::kLatinAmerica}},
});

}  // namespace

Region region_of(LatLng place) {
  for (const auto& [south, north, west, east, region] : kRegionBoxes) {
    if (place.lat >= south && place.lat < north && place.lng >= west && place.lng < east)
      return region;
  }
  return {};
}

}  // namespace rulenav
