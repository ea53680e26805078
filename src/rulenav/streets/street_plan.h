#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "rulenav/streets/graph.h"

namespace rulenav {

/// From the kerb to the buildings, in metres.
inline constexpr double kPavement = 4;
/// From the centre line, in a street of the usual width.
inline constexpr double kKerbLine = kUsualWidth / 2;
inline constexpr double kBuildingLine = kKerbLine + kPavement;

/// A straight piece of a street's centre line, at most 16 m long. Distances are metres.
struct Stretch {
  static constexpr double kFar = 99;

  Vec2 start;
  Vec2 direction;  ///< Of unit length.
  double length = 0;
  std::uint64_t key = 0;  ///< From the names of its link's ends, so it outlives renumbering.
  LinkId link;
  double kerb = kKerbLine;
  /// From `start`: where the mouths behind and ahead are. Within an intersection they overlap.
  double mouth = -kFar;
  double end_mouth = kFar;
  /// The part of the line about which the road lies. A wide street ends short of its junction, or
  /// it would bulge out beyond a narrow one.
  double paved_from = 0;
  double paved_to = length;

  Vec2 at(double metres) const { return start + metres * direction; }
  double distance_to(Vec2 point) const { return distance_within(point, 0, length); }
  /// Negative in the road.
  double beyond_kerb(Vec2 point) const {
    return distance_within(point, paved_from, paved_to) - kerb;
  }
  double distance_within(Vec2 point, double from, double to) const {
    return (point - at(std::clamp(dot(point - start, direction), from, to))).length();
  }
};

/// The least over all of them.
double beyond_kerb(std::span<const Stretch> stretches, Vec2 point);

/// Where a graph's streets and nodes lie on its plane. It is cheap to copy, and safe to share
/// between threads. The graph must outlive it.
class StreetPlan {
 public:
  explicit StreetPlan(const Graph& graph);

  const Graph& graph() const { return *graph_; }

  /// Without the streets that pass over or under, as they are for one who stands at the node.
  StreetPlan seen_from(NodeId node) const;
  bool shows(NodeId node) const;
  bool shows_all() const { return !hidden_ || hidden_->empty(); }

  /// Those that come within `radius` metres, or more by as much as their kerbs are further out than
  /// usual. Their order does not depend on `point`.
  std::vector<Stretch> stretches_near(Vec2 point, double radius) const;
  std::vector<NodeId> nodes_near(Vec2 point, double radius) const;

  /// Negative in the road, and over kPavement among the buildings.
  double beyond_kerb(Vec2 point) const;
  /// Whether the straight line between two points stays between the building lines.
  bool in_plain_view(Vec2 from, Vec2 to) const;

 private:
  class Cells;

  bool shows(LinkId link) const { return !hidden_ || !std::ranges::binary_search(*hidden_, link); }

  const Graph* graph_;
  std::shared_ptr<Cells> cells_;
  std::shared_ptr<const std::vector<LinkId>> hidden_;  ///< In order.
};

}  // namespace rulenav
