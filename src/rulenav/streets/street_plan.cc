#include "rulenav/streets/street_plan.h"

#include <mutex>

#include "rulenav/core/hash.h"
#include "rulenav/streets/detail/layers.h"
#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

constexpr double kCellMetres = 32;
constexpr double kLongestStretch = 16;
/// Nothing is seen from farther off, so the middle of a very long link is left out.
constexpr int kStretchesFromAnEnd = 16;
constexpr std::size_t kViewsKept = 4096;

std::int64_t cell_line(double metres) { return std::llround(std::floor(metres / kCellMetres)); }
std::int64_t cell_key(std::int64_t x, std::int64_t y) { return x * (std::int64_t{1} << 32U) + y; }
std::int64_t cell_of(Vec2 point) { return cell_key(cell_line(point.x), cell_line(point.y)); }

/// How far from its first node a street's road begins. At 0 if one as wide goes straight on.
double paved_from(const Intersections& all, const Street& street) {
  if (!street.from) return 0;
  const Intersection& junction = all[street.from];
  for (const Arm& arm : junction.arms) {
    const auto is_as_wide = [&](StreetId id) { return all[id].kerbs[0] > street.kerbs[0] - 1; };
    if (angle_between(arm.direction, junction.arms[street.arm].direction) > 150 &&
        std::ranges::any_of(arm.streets, is_as_wide))
      return 0;
  }
  return std::clamp(street.kerbs[0] - std::max(street.mouth, kKerbLine), 0.0, street.length() / 2);
}

/// `offset` is from the start of its link.
void fit_to_its_street(Stretch& stretch, const Intersections& all, double offset) {
  const auto [id, step] = all.step_of(stretch.link);
  if (!id) {
    std::swap(stretch.mouth, stretch.end_mouth);
    return;
  }
  const Street& street = all[id];
  const double start = street.metres[step] + offset;
  if (street.from) stretch.mouth = street.mouth - start;
  if (street.to) stretch.end_mouth = street.end_mouth - start;
  const double from = paved_from(all, street);
  const double short_by = paved_from(all, all[street.reverse]);
  if (from == 0 && short_by == 0) return;
  const double to = std::max(from, street.length() - short_by);
  stretch.paved_from = std::clamp(start, from, to) - start;
  stretch.paved_to = std::clamp(start + stretch.length, from, to) - start;
}

}  // namespace

class StreetPlan::Cells {
 public:
  struct Cell {
    std::vector<Stretch> stretches;
    std::vector<NodeId> nodes;
  };

  explicit Cells(const Graph& graph) {
    for (const NodeId node : graph.node_ids()) {
      cells_[cell_of(graph.position(node))].nodes.push_back(node);
      for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
        const NodeId to = graph.exits(node)[exit].to;
        if (graph.name(node) < graph.name(to) || !graph.find_link(to, node))
          add(graph, graph.exit_link(node, exit));
      }
    }
  }

  std::vector<const Cell*> near(Vec2 point, double radius) const {
    std::vector<const Cell*> cells;
    for (auto x = cell_line(point.x - radius); x <= cell_line(point.x + radius); ++x) {
      for (auto y = cell_line(point.y - radius); y <= cell_line(point.y + radius); ++y) {
        if (const auto cell = cells_.find(cell_key(x, y)); cell != cells_.end())
          cells.push_back(&cell->second);
      }
    }
    return cells;
  }

  double widest_kerb = kKerbLine;
  bool has_layers = false;
  std::mutex mutex;  ///< For the views.
  std::unordered_map<NodeId, std::shared_ptr<const std::vector<LinkId>>> views;

 private:
  void add(const Graph& graph, LinkId id) {
    const Link& link = graph.link(id);
    const Roadway roadway = graph.roadway(id);
    widest_kerb = std::max(widest_kerb, roadway.kerb());
    has_layers = has_layers || roadway.layer != 0;
    const Vec2 start = graph.position(link.from);
    const Vec2 span = graph.position(link.to) - start;
    const double length = span.length();
    const Vec2 direction = length > 0.01 ? (1 / length) * span : unit_vector(link.heading);
    const int count = std::max(1, static_cast<int>(std::ceil(length / kLongestStretch)));
    const std::uint64_t key = hash_of(graph.name(link.to), hash_of(graph.name(link.from)));
    for (int i = 0; i < count; ++i) {
      if (i == kStretchesFromAnEnd) i = std::max(i, count - kStretchesFromAnEnd);
      const double offset = i * length / count;
      Stretch stretch{
          start + offset * direction, direction, length / count, key + i, id, roadway.kerb()};
      fit_to_its_street(stretch, graph.intersections(), offset);
      cells_[cell_of(stretch.at(stretch.length / 2))].stretches.push_back(stretch);
    }
  }

  std::unordered_map<std::int64_t, Cell> cells_;
};

double beyond_kerb(std::span<const Stretch> stretches, Vec2 point) {
  double least = std::numeric_limits<double>::infinity();
  for (const Stretch& stretch : stretches) least = std::min(least, stretch.beyond_kerb(point));
  return least;
}

StreetPlan::StreetPlan(const Graph& graph)
    : graph_(&graph), cells_(std::make_shared<Cells>(graph)) {}

StreetPlan StreetPlan::seen_from(NodeId node) const {
  StreetPlan view = *this;
  view.hidden_.reset();
  if (!cells_->has_layers) return view;
  std::unique_lock lock(cells_->mutex);
  if (const auto kept = cells_->views.find(node); kept != cells_->views.end()) {
    view.hidden_ = kept->second;
    return view;
  }
  lock.unlock();
  view.hidden_ = std::make_shared<std::vector<LinkId>>(streets::hidden_from(view, node));
  lock.lock();
  if (cells_->views.size() >= kViewsKept) cells_->views.clear();
  cells_->views[node] = view.hidden_;
  return view;
}

bool StreetPlan::shows(NodeId node) const {
  if (shows_all() || graph_->neighbours(node).empty()) return true;
  return std::ranges::any_of(graph_->neighbours(node), [&](NodeId next) {
    return shows(graph_->find_link(node, next)) && shows(graph_->find_link(next, node));
  });
}

std::vector<Stretch> StreetPlan::stretches_near(Vec2 point, double radius) const {
  std::vector<Stretch> near;
  const double reach = radius + kLongestStretch / 2 + (cells_->widest_kerb - kKerbLine);
  for (const Cells::Cell* cell : cells_->near(point, reach)) {
    for (const Stretch& stretch : cell->stretches) {
      if (stretch.distance_to(point) <= radius + std::max(stretch.kerb - kKerbLine, 0.0) &&
          shows(stretch.link))
        near.push_back(stretch);
    }
  }
  return near;
}

std::vector<NodeId> StreetPlan::nodes_near(Vec2 point, double radius) const {
  std::vector<NodeId> near;
  for (const Cells::Cell* cell : cells_->near(point, radius)) {
    for (const NodeId node : cell->nodes) {
      if ((graph_->position(node) - point).length() <= radius && shows(node)) near.push_back(node);
    }
  }
  return near;
}

double StreetPlan::beyond_kerb(Vec2 point) const {
  return rulenav::beyond_kerb(stretches_near(point, kBuildingLine), point);
}

bool StreetPlan::in_plain_view(Vec2 from, Vec2 to) const {
  const double length = (to - from).length();
  const std::vector<Stretch> near = stretches_near(0.5 * (from + to), length / 2 + kBuildingLine);
  // What stands at `to` is no building, wherever it stands.
  const double open = std::max(kPavement, rulenav::beyond_kerb(near, to));
  for (int metres = 1; metres < length; ++metres) {
    if (rulenav::beyond_kerb(near, from + (metres / length) * (to - from)) > open) return false;
  }
  return true;
}

}  // namespace rulenav
