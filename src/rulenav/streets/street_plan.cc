#include "rulenav/streets/street_plan.h"

#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

constexpr double kCellMetres = 32;
constexpr double kLongestStretch = 16;
/// Nothing is seen from farther off, so the middle of a very long link is left out.
constexpr int kStretchesFromAnEnd = 16;

std::int64_t cell_line(double metres) { return std::llround(std::floor(metres / kCellMetres)); }
std::int64_t cell_key(std::int64_t x, std::int64_t y) { return x * (std::int64_t{1} << 32U) + y; }
std::int64_t cell_of(Vec2 point) { return cell_key(cell_line(point.x), cell_line(point.y)); }

}  // namespace

double distance_to_nearest(std::span<const Stretch> stretches, Vec2 point) {
  double nearest = std::numeric_limits<double>::infinity();
  for (const Stretch& stretch : stretches) nearest = std::min(nearest, stretch.distance_to(point));
  return nearest;
}

StreetPlan::StreetPlan(const Graph& graph) : graph_(&graph) {
  for (const NodeId node : graph.node_ids()) {
    cells_[cell_of(graph.position(node))].nodes.push_back(node);
    for (const Link& link : graph.exits(node)) {
      if (graph.name(node) < graph.name(link.to) || !graph.find_link(link.to, node))
        add_street(link);
    }
  }
}

void StreetPlan::add_street(const Link& link) {
  const Vec2 start = graph_->position(link.from);
  const Vec2 span = graph_->position(link.to) - start;
  const double length = span.length();
  const Vec2 direction = length > 0.01 ? (1 / length) * span : unit_vector(link.heading);
  const int count = std::max(1, static_cast<int>(std::ceil(length / kLongestStretch)));
  const std::uint64_t key = hash_of(graph_->name(link.to), hash_of(graph_->name(link.from)));
  for (int i = 0; i < count; ++i) {
    if (i == kStretchesFromAnEnd) i = std::max(i, count - kStretchesFromAnEnd);
    const Stretch stretch{start + (i * length / count) * direction,
                          direction,
                          length / count,
                          key + i,
                          i == 0 && graph_->is_junction(link.from),
                          i == count - 1 && graph_->is_junction(link.to)};
    cells_[cell_of(stretch.at(stretch.length / 2))].stretches.push_back(stretch);
  }
}

std::vector<const StreetPlan::Cell*> StreetPlan::cells_near(Vec2 point, double radius) const {
  std::vector<const Cell*> cells;
  for (auto x = cell_line(point.x - radius); x <= cell_line(point.x + radius); ++x) {
    for (auto y = cell_line(point.y - radius); y <= cell_line(point.y + radius); ++y) {
      if (const auto cell = cells_.find(cell_key(x, y)); cell != cells_.end())
        cells.push_back(&cell->second);
    }
  }
  return cells;
}

std::vector<Stretch> StreetPlan::stretches_near(Vec2 point, double radius) const {
  std::vector<Stretch> near;
  for (const Cell* cell : cells_near(point, radius + kLongestStretch / 2)) {
    for (const Stretch& stretch : cell->stretches) {
      if (stretch.distance_to(point) <= radius) near.push_back(stretch);
    }
  }
  return near;
}

std::vector<NodeId> StreetPlan::nodes_near(Vec2 point, double radius) const {
  std::vector<NodeId> near;
  for (const Cell* cell : cells_near(point, radius)) {
    for (const NodeId node : cell->nodes) {
      if ((graph_->position(node) - point).length() <= radius) near.push_back(node);
    }
  }
  return near;
}

bool StreetPlan::in_plain_view(Vec2 from, Vec2 to) const {
  const double length = (to - from).length();
  const std::vector<Stretch> near = stretches_near(0.5 * (from + to), length / 2 + kBuildingLine);
  // What stands at `to` is no building, wherever it stands.
  const double open = std::max(kBuildingLine, distance_to_nearest(near, to));
  for (int metres = 1; metres < length; ++metres) {
    if (distance_to_nearest(near, from + (metres / length) * (to - from)) > open) return false;
  }
  return true;
}

}  // namespace rulenav
