#pragma once

namespace rulenav {

namespace mapping {
struct Constants;
}

inline constexpr double kDefaultRisk = 0.5;

struct TrackerOptions {
  /// A sign for a place usually stands before it, or between these many metres beyond it.
  double nearest = 2.5;
  double reach = 9.5;
  bool left_hand_traffic = false;  ///< It only makes the left kerb the likelier.
  double least_confidence = 0.5;   ///< Of a sign that `StreetMap::signs` lists.
  double risk = kDefaultRisk;  ///< A move is refused if it is at least so likely to be forbidden.
  /// False for a reader whose confidence is no chance. What it reads is then taken as nearly sure.
  bool calibrated = true;
  const mapping::Constants* constants = nullptr;  ///< Only for fitting them.
};

}  // namespace rulenav
