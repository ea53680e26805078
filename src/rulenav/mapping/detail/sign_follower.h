#pragma once

#include "rulenav/mapping/sign_survey.h"

namespace rulenav::mapping {

/// Follows signs from frame to frame, by how they move in the picture of a camera that goes ahead.
class SignFollower {
 public:
  /// `step` is the usual time from one frame to the next, in seconds.
  explicit SignFollower(double step);

  /// Returns the signs that have gone out of sight.
  std::vector<RecordedSign> add(const Frame& frame, double time);
  std::vector<RecordedSign> in_sight() const;

 private:
  struct Followed {
    RecordedSign sign;
    Detection latest;
    double time = 0;         ///< Of that detection.
    std::size_t missed = 0;  ///< Frames since then.
    Odds odds;               ///< Summed over its views, by their weights.
    double weight = 0;

    bool disagrees_with(const Detection& seen) const;
    void add(const Detection& seen, double now);
    void report(std::vector<RecordedSign>& signs) const;
  };

  double longest_gap_;
  std::vector<Followed> followed_;
};

}  // namespace rulenav::mapping
