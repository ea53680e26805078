#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "rulenav/core/names.h"
#include "rulenav/sim/walk.h"
#include "rulenav/streets/chains.h"

namespace rulenav {

/// docs/metrics.md defines them. All are fractions, but for `spd`, which counts links.
enum class Metric : std::uint8_t {
  kLegalTc,
  kLegalSpl,
  kTc,
  kCvr,
  kSpd,
  kSpl,
  kSed,
  kNdtw,
  kSdtw,
  kCls,
  kKpa,
};
constexpr Names<11> names_of(Metric) {
  return {"legal_tc", "legal_spl", "tc", "cvr", "spd", "spl", "sed", "ndtw", "sdtw", "cls", "kpa"};
}

inline constexpr auto kMetrics = [] {
  std::array<Metric, names_of(Metric{}).size()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Metric>(i);
  return all;
}();

/// One T for each metric.
template <class T>
class PerMetric {
 public:
  T& operator[](Metric metric) { return values_[static_cast<std::size_t>(metric)]; }
  const T& operator[](Metric metric) const { return values_[static_cast<std::size_t>(metric)]; }
  bool operator==(const PerMetric&) const = default;

 private:
  std::array<T, kMetrics.size()> values_{};
};

using Scores = PerMetric<double>;

/// Scores traces on one graph, which must outlive it. Safe to share between threads.
class Scorer {
 public:
  explicit Scorer(const Graph& graph) : graph_(&graph), chains_(graph) {}

  /// The trace starts on the route's first node. Every score is finite.
  Scores score(const Trace& trace, std::span<const NodeId> route, const MoveMask& mask) const;

 private:
  const Graph* graph_;
  Chains chains_;
};

/// Optimal string alignment: insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::span<const NodeId> a, std::span<const NodeId> b);

}  // namespace rulenav
