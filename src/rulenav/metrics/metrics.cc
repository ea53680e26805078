#include "rulenav/metrics/metrics.h"

#include <numeric>
#include <set>

#include "rulenav/streets/distances.h"

namespace rulenav {
namespace {

using Path = std::span<const NodeId>;

struct Alignment {
  double warping = 0;   ///< The cost of dynamic time warping.
  double coverage = 0;  ///< The mean over the route of exp(-distance to the path).
};

Alignment align(const DistanceTable& distance, std::size_t route_size, std::size_t path_size) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<double> above(path_size + 1, kInfinity);
  std::vector<double> row(path_size + 1, kInfinity);
  above[0] = 0;
  double covered = 0;
  for (std::size_t i = 0; i < route_size; ++i) {
    Hops nearest = kUnreachable;
    row[0] = kInfinity;
    for (std::size_t j = 0; j < path_size; ++j) {
      const Hops hops = distance(i, j);
      nearest = std::min(nearest, hops);
      row[j + 1] = hops + std::min({above[j], above[j + 1], row[j]});
    }
    covered += std::exp(-nearest);
    above.swap(row);
  }
  return {above.back(), covered / static_cast<double>(route_size)};
}

/// A single node is a pair whose second is none.
std::vector<std::pair<NodeId, NodeId>> key_points(const Graph& graph, Path path) {
  if (path.size() < 2) return {};
  std::vector<std::pair<NodeId, NodeId>> points{{path[0], {}}, {path[1], {}}};
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    if (graph.is_junction(path[i])) points.emplace_back(path[i], path[i + 1]);
  }
  return points;
}

double key_point_accuracy(const Graph& graph, Path path, Path route, double tc) {
  const auto wanted = key_points(graph, route);
  std::set unmet(wanted.begin(), wanted.end());
  double shared = 0;
  for (const auto& point : key_points(graph, path))
    shared += static_cast<double>(unmet.erase(point));
  return (shared + tc) / static_cast<double>(wanted.size() + 1);
}

/// How closely a path keeps to a route.
struct Fidelity {
  double sed = kNotScored;
  double ndtw = kNotScored;
  double sdtw = kNotScored;
  double cls = kNotScored;
  double kpa = kNotScored;
};

/// `distance` is from the route to the path, and `success` is 0 or 1.
Fidelity fidelity_of(const Graph& graph, const DistanceTable& distance, Path path, Path route,
                     double success) {
  const auto route_nodes = static_cast<double>(route.size());
  const auto path_nodes = static_cast<double>(path.size());
  const Alignment alignment = align(distance, route.size(), path.size());
  const double expected_nodes = alignment.coverage * route_nodes;
  const double ndtw = std::exp(-alignment.warping / (2 * std::sqrt(route_nodes)));
  return {.sed = success == 0 ? 0
                              : 1 - static_cast<double>(edit_distance(path, route)) /
                                        std::max(path_nodes, route_nodes),
          .ndtw = ndtw,
          .sdtw = success * ndtw,
          .cls = alignment.coverage * expected_nodes /
                 (expected_nodes + std::abs(expected_nodes - path_nodes)),
          .kpa = key_point_accuracy(graph, path, route, success)};
}

double efficiency(double shortest, double moves) {
  return moves <= shortest ? 1 : shortest / moves;
}

/// To the goal; failing that, to where the path ended; failing that, `rule_free`. The last happens
/// only when a detour went unchecked.
double shortest_legal_moves(const Graph& graph, const MoveMask& mask, Path path, NodeId goal,
                            double rule_free) {
  for (const NodeId end : {goal, path.back()}) {
    if (const auto legal = shortest_legal_path(graph, mask, {path.front(), {}, is_node(end)}))
      return static_cast<double>(legal->size());
  }
  return rule_free;
}

}  // namespace

std::size_t edit_distance(Path a, Path b) {
  std::vector<std::size_t> two_above(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(above, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, substitution});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
    two_above.swap(above);
    above.swap(row);
  }
  return above.back();
}

Scores Scorer::score(const Trace& trace, Path route, const MoveMask& mask, Path legal_route) const {
  const Path path = trace.path;
  const auto moves = static_cast<double>(path.size() - 1);
  const DistanceTable distance(chains_, route, path);
  const double shortest = distance(route.size() - 1, 0);

  using enum Metric;
  Scores scores;
  scores[kSpd] = distance(route.size() - 1, path.size() - 1);
  if (trace.exposures > 0)
    scores[kCvr] = static_cast<double>(trace.violations.size()) / trace.exposures;
  if (scores[kSpd] <= 1) {
    scores[kTc] = 1;
    scores[kSpl] = efficiency(shortest, moves);
    if (trace.violations.empty()) {
      scores[kLegalTc] = 1;
      scores[kLegalSpl] =
          efficiency(shortest_legal_moves(*graph_, mask, path, route.back(), shortest), moves);
    }
  }

  const Fidelity plain = fidelity_of(*graph_, distance, path, route, scores[kTc]);
  scores[kSed] = plain.sed;
  scores[kNdtw] = plain.ndtw;
  scores[kSdtw] = plain.sdtw;
  scores[kCls] = plain.cls;
  scores[kKpa] = plain.kpa;

  Fidelity legal;
  if (std::ranges::equal(legal_route, route) && scores[kLegalTc] == scores[kTc]) {
    legal = plain;
  } else if (!legal_route.empty()) {
    legal = fidelity_of(*graph_, DistanceTable(chains_, legal_route, path), path, legal_route,
                        scores[kLegalTc]);
  }
  scores[kLegalSed] = legal.sed;
  scores[kLegalNdtw] = legal.ndtw;
  scores[kLegalSdtw] = legal.sdtw;
  scores[kLegalCls] = legal.cls;
  scores[kLegalKpa] = legal.kpa;
  return scores;
}

}  // namespace rulenav
