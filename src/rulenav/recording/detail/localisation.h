#pragma once

#include "rulenav/osm/road_map.h"
#include "rulenav/recording/detail/pose_clock.h"

namespace rulenav {

/// Where the robot was during a recording, as far as its poses tell.
struct Localisation {
  PoseTrack track;                 ///< On the frames' clock.
  std::vector<TrackPoint> points;  ///< Empty if the track cannot be put on Earth.
  double clock_error = 0;          ///< These two are as in ClockedPoses.
  std::optional<double> clock_offset;
};

/// With a map, it refuses a track that cannot be put on it.
Localisation localise(const CameraRecording& recording, const WatchOptions& options,
                      const osm::RoadMap* map, const MotionSource& motion,
                      std::vector<std::string>& warnings);

}  // namespace rulenav
