#pragma once

#include <optional>
#include <span>

namespace rulenav {

/// Fewer scores than this cannot show two modes.
inline constexpr std::size_t kFewestScoresForTwoModes = 12;

struct Gaussian {
  double weight;
  double mean;
  double deviation;

  /// Of the weighted density.
  double log_density(double x) const;
};

/// The paper's two-component Gaussian mixture of alignment scores.
struct Mixture {
  Gaussian low;
  Gaussian high;
  /// Whether two components explain the scores better than one (by BIC), and stand apart
  /// (Ashman's D over 2).
  bool two_modes = false;

  /// Whether a score belongs to the low mode. A single mode rejects nothing.
  bool rejects(double score) const;
};

/// The most likely mixture that EM finds from several starts. Gives nothing for under two scores.
std::optional<Mixture> fit_mixture(std::span<const double> scores);

}  // namespace rulenav
