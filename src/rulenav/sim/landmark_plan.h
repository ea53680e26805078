#pragma once

#include <optional>

#include "rulenav/streets/poi.h"
#include "rulenav/streets/point_grid.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// A landmark as an agent is told of it.
struct SeenLandmark {
  std::string name;  ///< From pictures: all the words of one board.
  std::string kind;  ///< From pictures it is empty, but for a traffic light.
  Heading heading;
  std::optional<double> metres;  ///< One picture gives none for a board.

  bool is_light() const { return poi_look(kind) == PoiLook::kTrafficLight; }
};

/// Where a place shows itself to a street, on the building line. A corner shop has two.
struct Frontage {
  const Poi* poi = nullptr;
  Vec2 centre;
  Vec2 normal;  ///< Towards the street, of unit length.
  double width = 0;
  int storey = 0;  ///< Neighbours that would overlap have their boards one above another.
  NodeId node;     ///< Of its street.
};

/// Where a map's places stand in a graph's streets. A map's point lies within its building, and our
/// streets only roughly have their true widths, so each is brought to the building line on its own
/// side. The graph must outlive it.
class LandmarkPlan {
 public:
  static constexpr double kViewRange = 40;

  LandmarkPlan(const Graph& graph, std::vector<Poi> pois);
  LandmarkPlan(const LandmarkPlan&) = delete;
  LandmarkPlan& operator=(const LandmarkPlan&) = delete;

  const StreetPlan& streets() const { return streets_; }
  /// How many of the places are by a street, and found room there.
  std::size_t placed() const { return placed_; }

  std::vector<Frontage> frontages_near(Vec2 point, double radius) const {
    return frontages_.near(point, radius);
  }
  bool has_light(NodeId node) const { return has_light_[node.index()]; }
  std::vector<NodeId> lights_near(Vec2 point, double radius) const {
    return lights_.near(point, radius);
  }

  /// Those that face the node with no building between, the nearest first, and one for each place.
  std::vector<Frontage> frontages_in_view(NodeId node) const;
  /// Ground truth: those places, and then the lights.
  std::vector<SeenLandmark> in_view(NodeId node) const;

 private:
  bool place_light(Vec2 point);
  bool place_frontages(const Poi& poi, Vec2 point);
  std::optional<Frontage> room_on(const Stretch& street, const Poi& poi, Vec2 point) const;

  StreetPlan streets_;
  std::vector<Poi> pois_;
  PointGrid<Frontage> frontages_;
  PointGrid<NodeId> lights_;
  std::vector<bool> has_light_;
  std::size_t placed_ = 0;
};

}  // namespace rulenav
