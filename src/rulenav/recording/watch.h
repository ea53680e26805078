#pragma once

#include "rulenav/core/parallel.h"
#include "rulenav/detection/sign_reader.h"
#include "rulenav/osm/road_map.h"
#include "rulenav/recording/recording.h"

namespace rulenav {

/// Each replaces its own number of the recording's mount. They are measured as in CameraMount.
struct MountOptions {
  std::optional<double> right;
  std::optional<double> ahead;
  std::optional<double> turn;
  std::optional<double> pitch;
  std::optional<double> roll;

  bool any() const { return right || ahead || turn || pitch || roll; }
  CameraMount over(const CameraMount& own) const {
    return {{right.value_or(own.offset.x), ahead.value_or(own.offset.y)},
            turn.value_or(own.turn),
            pitch.value_or(own.pitch),
            roll.value_or(own.roll)};
  }
};

/// The options of `rulenav watch`: see docs/robots.md.
struct WatchOptions {
  fs::path source;
  fs::path out;
  RecordingOptions recording;
  double rate = 10;  ///< Frames to read in each second of the recording.

  fs::path calibration;
  std::string camera;  ///< Of several in that file.
  std::optional<double> fov;
  std::optional<LensKind> lens;
  MountOptions mount;

  fs::path poses;
  std::optional<double> start_time;
  bool exact_clock = false;
  std::optional<LatLng> origin;
  double origin_heading = 90;  ///< Of the odometry's x axis.

  fs::path map;  ///< Names the map in messages.
  std::optional<Traveller> traveller;
  bool overwrite = false;
};

struct WatchSummary {
  std::size_t frames = 0;
  std::size_t frames_read = 0;
  std::size_t signs = 0;
  std::size_t restrictions = 0;
  /// Seconds by which the frames are later than was stated, if their motion showed it.
  std::optional<double> clock_offset;
  std::map<std::string, std::size_t> verdicts;  ///< Of the comparison with a map.
  std::vector<std::string> disagreements;
  std::vector<std::string> warnings;
  /// Why some of the recording could not be read. What could be is written all the same.
  std::optional<Error> failure;
};

/// Of the two passes over a recording. Only fixes without odometry need the first.
struct WatchProgress {
  Progress motion;
  Progress signs;
};

/// Maps the signs of a recording into the folder `out`, which is brought up to date every few
/// seconds. Called again after a kill, it reads no frame twice.
WatchSummary watch(const WatchOptions& options, const SignReader& reader,
                   const Catalogue& catalogue, const osm::RoadMap* map = nullptr,
                   const WatchProgress& progress = {});

}  // namespace rulenav
