#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "rulenav/artwork/cutout.h"
#include "rulenav/render/buildings.h"
#include "rulenav/sim/landmark_plan.h"

namespace rulenav {

/// How a map's landmarks look: signals on masts, and for each place a front with a name board.
/// Safe to share between threads. The graph must outlive it.
class LandmarkProps {
 public:
  struct Nearby {
    std::vector<Cutout> cutouts;                         ///< The farthest first.
    std::vector<std::shared_ptr<const Texture>> boards;  ///< What some of them point to.
  };

  LandmarkProps(const Graph& graph, std::vector<Poi> pois);

  /// Those that the lens may show.
  Nearby near(const StreetPlan& view, Vec2 eye, double radius, const Lens& lens) const;
  /// Removes those, of the buildings about a point, whose place a park or a car park takes.
  void clear_open_ground(std::vector<Building>& buildings, Vec2 point, double radius) const;
  /// Of all that decides what is drawn within `radius`.
  std::string fingerprint(Vec2 eye, double radius) const;

 private:
  std::shared_ptr<const Texture> board_of(const Frontage& frontage) const;
  void add_front(const Frontage& frontage, Vec2 eye, const Lens& lens, Nearby& nearby) const;
  void add_signals(const StreetPlan& view, NodeId node, Vec2 eye, Nearby& nearby) const;

  LandmarkPlan plan_;
  std::string font_;
  Texture post_;
  std::map<std::string, Texture, std::less<>> parts_;
  std::vector<Texture> shops_;
  std::vector<Texture> trees_;
  mutable std::mutex mutex_;
  mutable std::map<const Poi*, std::shared_ptr<const Texture>> boards_;
};

}  // namespace rulenav
