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
  /// Above 0 for a reader whose confidence is calibrated. Others' readings are taken as they come.
  double least_confidence = 0;
  double risk = kDefaultRisk;  ///< A move is refused if it is at least so likely to be forbidden.
  const mapping::Constants* constants = nullptr;  ///< Only for fitting them.
};

}  // namespace rulenav
