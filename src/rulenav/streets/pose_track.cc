#include "rulenav/streets/pose_track.h"

namespace rulenav {
namespace {

constexpr double kPointSpacing = 4;
/// A pose is not guessed across a pause of more than this many usual steps, and this many seconds.
constexpr double kLongestPauseInSteps = 4;
constexpr double kLongestPause = 1;
/// Degrees between where a camera points and where its carrier goes, on a smooth track.
constexpr double kLeastHeadingError = 3;

/// The first pose, and each that is `spacing` from the one before.
std::vector<TimedPose> thinned(std::span<const TimedPose> poses, double spacing) {
  std::vector<TimedPose> kept;
  for (const TimedPose& pose : poses) {
    if (kept.empty() || (pose.position - kept.back().position).length() >= spacing)
      kept.push_back(pose);
  }
  return kept;
}

}  // namespace

double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double jitter_of(std::span<const TimedPose> poses) {
  std::vector<double> offsets;
  for (const auto& [before, pose, after] : poses | std::views::adjacent<3>) {
    const double share = (pose.time - before.time) / (after.time - before.time);
    const Vec2 expected = before.position + share * (after.position - before.position);
    offsets.push_back((pose.position - expected).length());
  }
  return median_of(std::move(offsets));
}

std::vector<TimedPose> poses_of(std::span<const Fix> fixes) {
  if (fixes.empty()) return {};
  const LocalPlane plane(fixes.front().location);
  std::vector<TimedPose> poses;
  for (const Fix& fix : fixes)
    poses.push_back({fix.time, plane.project(fix.location), fix.facing.value_or(Heading())});
  return poses;
}

PoseTrack::PoseTrack(std::vector<TimedPose> poses, double position_error, double heading_error)
    : poses_(std::move(poses)), position_error_(position_error), heading_error_(heading_error) {
  std::vector<double> steps;
  for (const auto& [before, after] : poses_ | std::views::pairwise) {
    if (!(after.time > before.time))
      throw Error("the poses' times do not rise", "Give them in order, each time once");
    steps.push_back(after.time - before.time);
  }
  usual_step_ = median_of(std::move(steps));
}

PoseTrack PoseTrack::of_rough(std::vector<TimedPose> poses, bool has_headings) {
  PoseTrack track(std::move(poses));
  const double jitter = track.position_error_ = jitter_of(track.poses_);
  const double spacing = std::max(1.0, 3 * jitter);
  const std::vector<TimedPose> corners = thinned(track.poses_, spacing);
  if (corners.size() < 2) return has_headings ? track : PoseTrack();

  std::vector<double> disagreements;
  for (TimedPose& pose : track.poses_) {
    const auto own = std::ranges::upper_bound(corners, pose.time, {}, &TimedPose::time) - 1;
    const Heading travel = heading_of((own + 1 == corners.end() ? own : own + 1)->position -
                                      (own == corners.begin() ? own : own - 1)->position);
    if (!has_headings) pose.facing = travel;
    disagreements.push_back(angle_between(pose.facing, travel));
  }
  track.heading_error_ =
      has_headings ? median_of(std::move(disagreements))
                   : std::hypot(kLeastHeadingError, jitter / (2 * spacing) / kRadiansPerDegree);
  return track;
}

PoseTrack PoseTrack::of_fixes(std::span<const Fix> fixes, Vec2 antenna) {
  PoseTrack track = of_rough(poses_of(fixes), all_have_headings(fixes));
  for (TimedPose& pose : track.poses_)
    pose.position = pose.position - world_from_body(antenna, pose.facing);
  return track;
}

std::optional<TimedPose> PoseTrack::at(double time) const {
  if (poses_.empty()) return std::nullopt;
  const auto after = std::ranges::lower_bound(poses_, time, {}, &TimedPose::time);
  if (after == poses_.begin() || after == poses_.end() || after->time == time) {
    const TimedPose& nearest = after == poses_.end() ? poses_.back() : *after;
    if (std::abs(nearest.time - time) > std::min(usual_step_ / 2, 0.05)) return std::nullopt;
    return TimedPose{time, nearest.position, nearest.facing};
  }
  const TimedPose& before = *(after - 1);
  const double pause = after->time - before.time;
  if (pause > std::max(kLongestPauseInSteps * usual_step_, kLongestPause)) return std::nullopt;
  const double share = (time - before.time) / pause;
  return TimedPose{time, before.position + share * (after->position - before.position),
                   before.facing.turned(share * turn_between(before.facing, after->facing))};
}

std::vector<TrackPoint> points_from(const PoseTrack& track, LatLng origin, double turn) {
  const TrackPoint zero{.location = origin, .turn = turn};
  std::vector<TrackPoint> points;
  for (const TimedPose& pose : thinned(track.poses(), kPointSpacing)) {
    const TrackPoint& before = points.empty() ? zero : points.back();
    const double error =
        before.error + kOdometryDrift * (pose.position - before.pose.position).length();
    points.push_back({pose, zero.locate(pose.position), turn, {}, error});
  }
  return points;
}

std::vector<TrackPoint> points_of(const PoseTrack& track, std::span<const Fix> fixes) {
  std::vector<TrackPoint> points = points_from(track, fixes.front().location);
  for (TrackPoint& point : points) {
    const auto own = std::ranges::lower_bound(fixes, point.pose.time, {}, &Fix::time);
    point.error = std::min(own, fixes.end() - 1)->error;
  }
  return points;
}

const TrackPoint& point_at(std::span<const TrackPoint> points, double time) {
  const auto time_of = [](const TrackPoint& point) { return point.pose.time; };
  return *std::min(std::ranges::lower_bound(points, time, {}, time_of), points.end() - 1);
}

}  // namespace rulenav
