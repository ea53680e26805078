// What the mapper assumes of a reader's errors. The association is trained on maps that are made
// with these, so train it again after a change.

#pragma once

namespace rulenav::mapping {

/// The odds that a sign is real before its views are weighed, and the log odds that one adds.
inline constexpr double kOddsOfBeingReal = 0.37;
inline constexpr double kViewWeight = 4.71;
/// The odds of finding a large sign, and the size in pixels at which half as many are found.
inline constexpr double kOddsOfFinding = 1.89;
inline constexpr double kHalfFoundPixels = 8.8;
/// The odds that a sign was hidden from all the views further off than its nearest.
inline constexpr double kOddsOfHiding = 0.1;
/// In squared standard deviations: the largest misfit of a detection to its sign.
inline constexpr double kSameSignMisfit = 11.2;

// Standard deviations: of an edge in pixels, and besides that of ratios of lengths.
inline constexpr double kEdgeError = 1.2;
inline constexpr double kHeightError = 0.04;
inline constexpr double kAspectError = 0.08;

inline double squared(double value) { return value * value; }
inline double chance_from_odds(double odds) { return odds / (1 + odds); }

}  // namespace rulenav::mapping
