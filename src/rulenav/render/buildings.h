#pragma once

#include <array>
#include <optional>

#include "rulenav/core/lru_cache.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// One side of a building. Seen from outside it runs from left to right.
struct Wall {
  Vec2 start;
  Vec2 end;

  Vec2 normal() const { return (1 / (end - start).length()) * right_of(end - start); }
  bool faces(Vec2 point) const { return cross(end - start, point - start) < 0; }
};

struct Building {
  std::array<Vec2, 4> corners;  ///< Anticlockwise.
  double height;
  std::uint64_t key;  ///< Decides its looks.

  Wall wall(int side) const { return {corners[side], corners[(side + 1) % 4]}; }
  bool stands_between(Vec2 a, Vec2 b) const;
};

/// One side of a stretch of street: a stretch whose right-hand side it is, with a key of its own.
using Lot = Stretch;

std::array<Lot, 2> lots_beside(const Stretch& stretch, std::uint64_t seed);
bool is_park(const Lot& lot);

/// Whatever is built within this distance of a stretch of the usual width depends on no street
/// farther from it.
inline constexpr double kLotReach = 28;

/// The buildings of one graph. They keep behind the building line of every street, and do not
/// depend on the point from which they are asked for. Safe to share between threads.
class Buildings {
 public:
  explicit Buildings(std::uint64_t seed);

  /// Those beside the stretches that come within `radius` of `point`.
  std::vector<Building> near(const StreetPlan& plan, Vec2 point, double radius) const;

 private:
  using BothSides = std::array<std::optional<Building>, 2>;

  BothSides beside(const Stretch& stretch, const StreetPlan& plan) const;

  std::uint64_t seed_;
  mutable LruCache<BothSides> built_;
};

}  // namespace rulenav
