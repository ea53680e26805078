// Whether a robot is back at a place where it has been.

#pragma once

#include "rulenav/association/place.h"
#include "rulenav/core/odometry.h"

namespace rulenav {

/// The cosine above which image features show the same place.
inline constexpr double kDefaultLoopSimilarity = 0.99;

/// `exits` are in degrees clockwise from the way that the robot faces.
Place place_at(const Pose& pose, const std::vector<double>& exits, std::vector<float> appearance);

/// For each exit of `now`, the exit of `then` in the same direction; nothing unless they pair off.
std::optional<std::vector<ExitIndex>> match_exits(const Place& then, const Place& now);

/// The paper's check where the sight gives image features: their cosine exceeds `similarity`.
/// Without them: the exits match, and the positions agree to within the odometry's error.
bool is_same_spot(const Place& then, const Place& now, double similarity);

/// For a robot that never stands twice on one spot. Image features that match still settle it.
/// Otherwise the exits and positions must agree; and since places along a street are all alike,
/// after much drift it knows only junctions and dead ends again.
bool is_same_place(const Place& then, const Place& now);

}  // namespace rulenav
