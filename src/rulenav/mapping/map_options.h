#pragma once

#include "rulenav/association/association.h"

namespace rulenav {

inline constexpr double kDefaultRisk = 0.5;

struct TrackerOptions {
  double reach = kUsualReach;  ///< Metres. Give more where junctions are larger than usual.
  bool left_hand_traffic = false;
  double least_confidence = 0.5;  ///< Of a sign that `StreetMap::signs` lists.
  double risk = kDefaultRisk;  ///< A move is refused if it is at least so likely to be forbidden.
  /// False for a reader whose confidence is no chance. What it reads is then taken as nearly sure.
  bool calibrated = true;
  /// In pixels, for a robot that can look closer. In doubt, a sighting then asks for that.
  std::optional<double> closer_focal_length;
  Association association = risk_of_move;  ///< Another serves to train it, or to test it.
};

}  // namespace rulenav
