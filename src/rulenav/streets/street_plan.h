#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "rulenav/streets/graph.h"

namespace rulenav {

/// A graph gives no widths, so every street has these, in metres from its centre line.
inline constexpr double kKerbLine = 3.8;
inline constexpr double kBuildingLine = 7.8;

/// A straight piece of a street's centre line, at most 16 m long.
struct Stretch {
  Vec2 start;
  Vec2 direction;  ///< Of unit length.
  double length = 0;
  std::uint64_t key = 0;  ///< From the names of its link's ends, so it outlives renumbering.
  bool starts_at_junction = false;
  bool ends_at_junction = false;

  Vec2 at(double metres) const { return start + metres * direction; }
  double distance_to(Vec2 point) const {
    return (point - at(std::clamp(dot(point - start, direction), 0.0, length))).length();
  }
};

double distance_to_nearest(std::span<const Stretch> stretches, Vec2 point);

/// Where a graph's streets and nodes lie on its plane. The graph must outlive it.
class StreetPlan {
 public:
  explicit StreetPlan(const Graph& graph);

  const Graph& graph() const { return *graph_; }

  /// Those that come within `radius` metres, in an order that does not depend on `point`.
  std::vector<Stretch> stretches_near(Vec2 point, double radius) const;
  std::vector<NodeId> nodes_near(Vec2 point, double radius) const;

  /// Whether the straight line between two points stays between the building lines.
  bool in_plain_view(Vec2 from, Vec2 to) const;

 private:
  struct Cell {
    std::vector<Stretch> stretches;
    std::vector<NodeId> nodes;
  };

  void add_street(const Link& link);
  std::vector<const Cell*> cells_near(Vec2 point, double radius) const;

  const Graph* graph_;
  std::unordered_map<std::int64_t, Cell> cells_;
};

}  // namespace rulenav
