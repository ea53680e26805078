#pragma once

#include "rulenav/render/buildings.h"

namespace rulenav {

/// The streets and shadows about an eye, from which all its places are measured, in metres.
class Ground {
 public:
  /// Farther off, the ground is plain.
  static constexpr double kRange = 112;
  /// Beyond every kerb by this much, it is all grass.
  static constexpr double kFarFromStreets = kPavement + 3;
  /// The width of a shadow's soft edge.
  static constexpr double kPenumbra = 1.7;

  /// The points whose product with `normal` is within `half_width` of `middle`.
  struct Band {
    Vec2 normal;
    double middle;
    double half_width;
  };
  /// A building's is a hexagon, where three bands meet.
  struct Shadow {
    std::array<Band, 3> bands;
    double distance;  ///< From the eye, or less.
  };
  /// All that may decide how a piece of the ground looks, in the same order for every piece.
  struct Patch {
    std::vector<const Stretch*> streets;
    std::vector<const Shadow*> shadows;
    bool is_in_shade = false;  ///< All over.
  };

  /// `shadow` is the offset of that of something one metre high.
  Ground(const StreetPlan& plan, Vec2 eye, std::span<const Building> buildings, Vec2 shadow);

  /// Fills in the patch for a disc.
  void find(Vec2 centre, double radius, Patch& patch) const;
  std::size_t bytes() const;

 private:
  struct Street {
    Stretch stretch;
    double distance;  ///< From its kerb to the eye.
  };

  // The nearest first, so that a search for near ground ends early.
  std::vector<Street> streets_;
  std::vector<Shadow> shadows_;
};

}  // namespace rulenav
