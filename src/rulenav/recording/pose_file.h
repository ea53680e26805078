#pragma once

#include "rulenav/core/files.h"
#include "rulenav/streets/pose_track.h"

namespace rulenav {

/// What a recording says of where it was made. Either list may be empty.
struct RecordedPoses {
  std::vector<TimedPose> odometry;
  bool has_headings = false;  ///< Of the odometry.
  std::vector<Fix> fixes;
  Vec2 antenna;            ///< Of the fixes, in metres right and ahead of the robot.
  bool by_frame = false;   ///< Their times are only numbers of frames.
  bool has_dates = false;  ///< Their times were written as dates, and are now Unix time.
};

/// GPX, a TUM or KITTI file, or a table with a header: see docs/robots.md.
RecordedPoses read_poses(TextFile file);
/// Such a file, or the `oxts` folder of one of KITTI's raw drives.
RecordedPoses read_poses_at(const fs::path& path);

/// Unix time may be in milli-, micro- or nanoseconds too.
double as_seconds(double stamp);

}  // namespace rulenav
