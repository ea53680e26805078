#pragma once

#include "rulenav/recording/pose_file.h"

namespace rulenav {

/// The points of all its tracks that have a time, in the order of those.
std::vector<Fix> read_gpx(const TextFile& file);

/// The error of a fix, by its horizontal dilution of precision.
inline double error_by_dilution(double dilution) {
  constexpr double kRangeError = 2.5;
  return std::clamp(kRangeError * dilution, kUsualFixError, 1e4);
}

}  // namespace rulenav
