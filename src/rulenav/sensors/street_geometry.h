#pragma once

#include "rulenav/artwork/artwork.h"
#include "rulenav/camera/boxes.h"
#include "rulenav/camera/lens.h"
#include "rulenav/render/buildings.h"
#include "rulenav/sensors/visit.h"
#include "rulenav/siting/clutter.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// A plate or a decoy, as a camera would show it.
struct ThingInView {
  cv::Rect2d box;
  double slope = 0;                    ///< Of the line of sight to it.
  const Category* category = nullptr;  ///< None for a decoy or a sign's back.
  /// Things of one kind are about as easy to read: "restriction", "harmless", "back", "decoy", or
  /// the design of a one-way arrow.
  std::string_view kind;
  Corners corners;
  std::uint64_t id = 0;                    ///< The same in every view of this side of it.
  const Regulation* regulation = nullptr;  ///< That a sign's face stands for, if any.
};

/// Where a level's signs and clutter stand, without their pixels. The benchmark must outlive it.
class StreetGeometry {
 public:
  StreetGeometry(const Benchmark& benchmark, int level, Conditions conditions);

  /// Those that no building and no van hides. Trees are left to the rates of misses.
  std::vector<ThingInView> in_view(const CameraVisit& visit, const Camera& camera) const;

 private:
  struct Thing {
    Vec2 position;
    Vec2 normal;
    double height;
    cv::Size2d metres;
    const Category* category;
    std::string_view kind;
    NodeId node;
    const Regulation* regulation = nullptr;
  };

  Buildings buildings_;
  StreetPlan plan_;
  Clutter clutter_;
  PointGrid<Thing> signs_;
};

}  // namespace rulenav
