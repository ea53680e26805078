#pragma once

#include <cmath>

#include "rulenav/core/geometry.h"

namespace rulenav {

/// WGS 84, in degrees.
struct LatLng {
  double lat = 0;
  double lng = 0;
};

/// A flat map in metres about an origin. Across a city it errs by well under one percent.
class LocalPlane {
 public:
  explicit LocalPlane(LatLng origin = {})
      : origin_(origin),
        metres_per_lng_(kMetresPerLat * std::cos(origin.lat * kRadiansPerDegree)) {}

  Vec2 project(LatLng point) const {
    return {std::remainder(point.lng - origin_.lng, 360) * metres_per_lng_,
            (point.lat - origin_.lat) * kMetresPerLat};
  }

  LatLng unproject(Vec2 point) const {
    return {origin_.lat + point.y / kMetresPerLat,
            std::remainder(origin_.lng + point.x / metres_per_lng_, 360)};
  }

 private:
  static constexpr double kMetresPerLat = 6'371'008.8 * kRadiansPerDegree;
  LatLng origin_;
  double metres_per_lng_;
};

/// The heading from one point to another nearby, in whole degrees as Touchdown stores them.
inline Heading bearing(LatLng from, LatLng to) {
  return Heading(std::round(heading_of(LocalPlane(from).project(to)).degrees()));
}

}  // namespace rulenav
