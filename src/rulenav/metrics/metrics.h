#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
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
  // The five above again, against the legal reference route.
  kLegalSed,
  kLegalNdtw,
  kLegalSdtw,
  kLegalCls,
  kLegalKpa,
};
constexpr Names<16> names_of(Metric) {
  return {"legal_tc",   "legal_spl",  "tc",        "cvr",      "spd", "spl",
          "sed",        "ndtw",       "sdtw",      "cls",      "kpa", "legal_sed",
          "legal_ndtw", "legal_sdtw", "legal_cls", "legal_kpa"};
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

/// Stands for a score that could not be computed, such as one that an older run lacks.
inline constexpr double kNotScored = std::numeric_limits<double>::quiet_NaN();
inline bool is_scored(double score) { return !std::isnan(score); }

/// Scores traces on one graph, which must outlive it. Safe to share between threads.
class Scorer {
 public:
  explicit Scorer(const Graph& graph) : graph_(&graph), chains_(graph) {}

  /// The trace starts on the route's first node. Every score is finite, but without a `legal_route`
  /// (see `legal_route_of` in eval/run.h) the five that need it are kNotScored.
  Scores score(const Trace& trace, std::span<const NodeId> route, const MoveMask& mask,
               std::span<const NodeId> legal_route = {}) const;
  const Chains& chains() const { return chains_; }

 private:
  const Graph* graph_;
  Chains chains_;
};

/// Optimal string alignment: insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::span<const NodeId> a, std::span<const NodeId> b);

}  // namespace rulenav
