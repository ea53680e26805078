// What a robot's map holds of the streets and signs round it. All is in the frame of that map.

#pragma once

#include <array>
#include <span>

#include "rulenav/association/place.h"
#include "rulenav/rules/odds.h"

namespace rulenav {

/// How much likelier than by chance it is that a sign's face points each way. A one-way arrow has
/// two faces: this is the one on which it points right.
struct FacingOdds {
  static constexpr int kBins = 36;
  std::array<double, kBins> bins{};  ///< Clockwise from north.

  double towards(Vec2 normal) const {
    const double bin = heading_of(normal).degrees() * kBins / 360;
    const int below = static_cast<int>(bin);
    return std::lerp(bins[below % kBins], bins[(below + 1) % kBins], bin - below);
  }
  /// The chance that it faces within 45 degrees of that way.
  double chance_towards(Vec2 normal) const {
    double chance = 0;
    for (int step = -4; step <= 4; ++step)
      chance += towards(world_from_body(normal, Heading(360.0 * step / kBins))) / kBins;
    return chance;
  }
};

/// Of a position, in square metres.
struct Covariance {
  double xx = 0;
  double xy = 0;
  double yy = 0;

  double between(Vec2 a, Vec2 b) const {
    return xx * a.x * b.x + xy * (a.x * b.y + a.y * b.x) + yy * a.y * b.y;
  }
  /// The standard deviation along a unit vector.
  double error_along(Vec2 way) const { return std::sqrt(std::max(between(way, way), 0.0)); }
  Vec2 longest_axis() const {
    const double radians = std::atan2(2 * xy, xx - yy) / 2;
    return {std::cos(radians), std::sin(radians)};
  }
};

struct MappedSign {
  std::size_t id = 0;
  Vec2 position;
  Covariance covariance;
  FacingOdds facing;
  Odds odds;  ///< Each chance is that it is real, and is of that category.
  bool is_arrow = false;
  double rise = 0;        ///< Metres above the camera.
  double size = 0;        ///< Its height, in metres.
  std::size_t views = 0;  ///< The spots from which it was seen.
  double pixels = 0;      ///< Its height in the best of them.
};

/// A sign for a place usually stands at most so many metres beyond it.
inline constexpr double kUsualReach = 9.5;

struct Surroundings {
  std::span<const Place> places;
  std::span<const PlaceIndex> nearby;
  std::vector<const MappedSign*> signs;
  Traveller traveller = Traveller::kCar;
  bool left_hand_traffic = false;
  bool streets_given = false;  ///< Otherwise only those that were driven are known.
  /// Metres from a place to the next, once it has moved: usually, and in a longer move of the
  /// latest.
  std::optional<double> step;
  std::optional<double> long_step;
  double reach = kUsualReach;
};

/// One stay at a place, with how the robot came there and what it has looked at.
struct Stay {
  static constexpr int kSectors = 72;

  std::size_t visit = 0;  ///< Counts the stays from 0.
  Stance stance;
  /// The way that it went on arriving. None if it came from nowhere, so that no turn sign binds it.
  std::optional<Heading> approach;
  std::vector<PlaceIndex> came_by;    ///< The latest first.
  std::vector<Manoeuvre> manoeuvres;  ///< By exit of the place.
  /// Clockwise from north: the longest focal length of a frame from here, in pixels.
  std::array<float, kSectors> detail{};

  double detail_towards(Heading way) const {
    return detail[std::lround(way.degrees() * kSectors / 360) % kSectors];
  }
};

}  // namespace rulenav
