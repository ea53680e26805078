#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rulenav/streets/graph.h"

namespace rulenav {

/// Where a robot was. Heading 0 is along the y axis, which need not be north.
struct TimedPose {
  double time = 0;
  Vec2 position;
  Heading facing;
};

/// Metres: the error of a receiver that states none. A phone's is about this under an open sky.
inline constexpr double kUsualFixError = 5;
/// Odometry errs by about this share of the way that it has gone.
inline constexpr double kOdometryDrift = 0.02;

/// Where a satellite receiver's antenna was.
struct Fix {
  double time = 0;
  LatLng location;
  std::optional<Heading> facing;
  double error = kUsualFixError;  ///< A standard deviation in metres, at its longest.
};

inline bool all_have_headings(std::span<const Fix> fixes) {
  return std::ranges::all_of(fixes, [](const Fix& fix) { return fix.facing.has_value(); });
}

/// A robot's poses, in the order of their times.
class PoseTrack {
 public:
  PoseTrack() = default;
  explicit PoseTrack(std::vector<TimedPose> poses, double position_error = 0,
                     double heading_error = 0);
  /// For positions that jitter, as a receiver's do. Without `has_headings` the robot faces the way
  /// that it goes, and the track is empty if it goes nowhere.
  static PoseTrack of_rough(std::vector<TimedPose> poses, bool has_headings);
  /// Likewise, in metres east and north of the first fix. It takes their headings if all have one.
  /// The antenna is so many metres right and ahead of the robot.
  static PoseTrack of_fixes(std::span<const Fix> fixes, Vec2 antenna = {});

  std::span<const TimedPose> poses() const { return poses_; }
  /// None outside the track, and where it pauses for much longer than usual.
  std::optional<TimedPose> at(double time) const;
  /// Standard deviations of the jitter, in metres and degrees.
  double position_error() const { return position_error_; }
  double heading_error() const { return heading_error_; }

 private:
  std::vector<TimedPose> poses_;
  double usual_step_ = 0;
  double position_error_ = 0;
  double heading_error_ = 0;
};

/// A pose, and where on Earth it is.
struct TrackPoint {
  TimedPose pose;
  LatLng location;
  double turn = 0;  ///< Degrees to add to the track's headings here, to make them the compass's.
  LinkId link;      ///< Set by `match_track`.
  // Standard deviations: of the location in metres, at its longest, and of the turn in radians.
  double error = 0;
  double turn_error = 0;

  /// Of a point nearby, in the track's own frame.
  LatLng locate(Vec2 point) const {
    return LocalPlane(location).unproject(world_from_body(point - pose.position, Heading(turn)));
  }
  /// The standard deviation of `locate(point)`.
  double error_at(Vec2 point) const {
    return std::hypot(error, turn_error * (point - pose.position).length());
  }
};

/// Points some metres apart, if the track's (0, 0) is at `origin` and its y axis `turn` degrees
/// clockwise of north. Their errors grow as odometry drifts.
std::vector<TrackPoint> points_from(const PoseTrack& track, LatLng origin, double turn = 0);

/// The points of `PoseTrack::of_fixes(fixes)`, each with the error of its fix. There must be a fix.
std::vector<TrackPoint> points_of(const PoseTrack& track, std::span<const Fix> fixes);

/// The first at or after that time, or else the last. There must be one.
const TrackPoint& point_at(std::span<const TrackPoint> points, double time);

/// How far poses lie off the line between their neighbours, as a standard deviation of each.
double jitter_of(std::span<const TimedPose> poses);

/// Their places in metres east and north of the first, and their headings or else north.
std::vector<TimedPose> poses_of(std::span<const Fix> fixes);

/// 0 of none.
double median_of(std::vector<double> values);

}  // namespace rulenav
