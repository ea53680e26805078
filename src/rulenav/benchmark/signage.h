#pragma once

#include <functional>

#include "rulenav/core/random.h"
#include "rulenav/rules/highway_code.h"

namespace rulenav {

/// Where a plate is, on the graph's plane.
struct Stand {
  Vec2 position;
  Heading facing;
  double lower_edge = 0;
  Mount mount = Mount::kPole;
  double arm = 0;
};

/// Gives a sign the pose of a stand.
void put_at(Sign& sign, const Stand& stand, const Graph& graph);

bool is_on_pavement(const StreetPlan& plan, Vec2 point);

/// Says which regulations a sign can express beyond doubt, and where. Safe to share between
/// threads. The catalogue must outlive it.
class Signage {
 public:
  Signage(StreetPlan plan, const Catalogue& catalogue, TrafficSide side)
      : plan_(std::move(plan)), catalogue_(&catalogue), side_(side) {}

  const StreetPlan& plan() const { return plan_; }

  /// Whether the code reads the sign as its regulation, and would if it stood or faced a little
  /// otherwise. A closure's must also stand by the first link that it closes.
  bool is_clear(const Sign& sign) const;

  /// The sign at some place where it is clear, and legible from the node, and `fits`, which may
  /// adjust it. An arrow gets the category that points the right way.
  std::optional<Sign> plain_sign(Sign sign, NodeId reader, Random& random,
                                 const std::function<bool(Sign&)>& fits = {}) const;

  /// Whether there is such a place for each way by which one can meet the regulation.
  bool can_be_signed(const Regulation& regulation) const;

  /// Signs are larger on wide streets, by this factor.
  double enlargement_at(LinkId link) const;

 private:
  StreetPlan plan_;
  const Catalogue* catalogue_;
  TrafficSide side_;
};

/// The category of the arrow that faces so, and points along `traffic`.
inline std::string arrow_for(Heading facing, Heading traffic) {
  return turn_between(facing.opposite(), traffic) > 0 ? "one-way-right" : "one-way-left";
}

}  // namespace rulenav
