#include "rulenav/recording/detail/pose_clock.h"

namespace rulenav {
namespace {

/// Times that count from the first frame say nothing of their clock. Poses are taken to share it
/// only if they last about as long: within this factor, or the smaller one if there is one a frame.
constexpr double kLargestDurationRatio = 1.5;
constexpr double kLargestRatioIfPaired = 1.05;
/// Poses by another clock start with the frames if they last as long, to within so many frames.
constexpr double kSameDurationInFrames = 1.5;

/// The times of one row: of its pose, its fix, or both.
using PoseRow = std::vector<double*>;

std::vector<PoseRow> rows_of(RecordedPoses& poses) {
  std::vector<double*> times;
  times.reserve(poses.odometry.size() + poses.fixes.size());
  for (TimedPose& pose : poses.odometry) times.push_back(&pose.time);
  for (Fix& fix : poses.fixes) times.push_back(&fix.time);
  std::ranges::sort(times, {}, [](const double* time) { return *time; });
  return times | std::views::chunk_by([](const double* a, const double* b) { return *a == *b; }) |
         std::ranges::to<std::vector<PoseRow>>();
}

void pair_with_frames(std::span<const PoseRow> rows, const CameraRecording& recording,
                      const Source& source) {
  if (rows.size() != recording.times.size()) {
    source.fail(formatted("its {} poses cannot be paired with the {} frames", rows.size(),
                          recording.frames),
                "Give one for each frame; or give them times, and a folder of frames its --fps");
  }
  for (const auto& [row, time] : std::views::zip(rows, recording.times)) {
    for (double* own : row) *own = time;
  }
}

/// A time-lapse, slow motion, a wrong --fps and times in milliseconds all show in this.
void check_duration(std::span<const PoseRow> rows, const CameraRecording& recording,
                    const WatchOptions& options) {
  const double own = *rows.back()[0] - *rows.front()[0];
  const double frames = recording.end - recording.start;
  const bool is_paired = rows.size() == recording.frames;
  if (!recording.counts_from_zero || own <= 0 || frames <= 0 || (options.start_time && !is_paired))
    return;
  const double slack = recording.usual_step + own / static_cast<double>(rows.size());
  const double ratio = is_paired ? kLargestRatioIfPaired : kLargestDurationRatio;
  if (std::max(own, frames) <= ratio * std::min(own, frames) + slack) return;
  Source{options.poses}.fail(
      formatted("the poses last {:.3g} times as long as the frames: {:.1f} s against {:.1f} s",
                own / frames, own, frames),
      formatted("If the frames were taken over that time, give --fps {:.4g}{}",
                static_cast<double>(recording.frames - 1) / own,
                is_paired ? ""
                          : ". If not, give the first frame's time by the poses' clock as "
                            "--start-time, even if it is 0"));
}

void check_overlap(const auto& timed, std::string_view what, const CameraRecording& recording,
                   const Source& source) {
  if (timed.empty() ||
      (timed.back().time >= recording.start && timed.front().time <= recording.end))
    return;
  source.fail(
      formatted("the times of its {} run from {:.3f} to {:.3f} s, and the frames' from "
                "{:.3f} to {:.3f} s",
                what, timed.front().time, timed.back().time, recording.start, recording.end),
      "Export the poses, and give them as --poses with --start-time");
}

/// What the poses' clock is ahead by.
double clock_offset(double first, double last, const CameraRecording& recording,
                    const WatchOptions& options, std::vector<std::string>& warnings) {
  const double offset = options.start_time ? *options.start_time - recording.start : 0;
  if (last - offset >= recording.start && first - offset <= recording.end) return offset;
  const double longer_by = (last - first) - (recording.end - recording.start);
  if (options.start_time || std::abs(longer_by) > kSameDurationInFrames * recording.usual_step) {
    Source{options.poses}.fail(
        formatted("its times run from {:.3f} to {:.3f} s, and the frames' from {:.3f} to {:.3f} s",
                  first, last, recording.start + offset, recording.end + offset),
        "Give the first frame's time, by the poses' clock, as --start-time");
  }
  warnings.emplace_back(
      "The poses and the frames have different clocks. They last equally long, and so are taken to "
      "start together.");
  return first - recording.start;
}

}  // namespace

RecordedPoses poses_on_the_frames_clock(const CameraRecording& recording,
                                        const WatchOptions& options,
                                        std::vector<std::string>& warnings) {
  if (options.poses.empty()) {
    check_overlap(recording.poses.odometry, "odometry", recording, {options.source});
    check_overlap(recording.poses.fixes, "fixes", recording, {options.source});
    return recording.poses;
  }
  RecordedPoses poses = read_poses(read_text(options.poses));
  const std::vector<PoseRow> rows = rows_of(poses);
  if (poses.by_frame || !recording.has_seconds) {
    pair_with_frames(rows, recording, {options.poses});
  } else {
    check_duration(rows, recording, options);
    const double offset =
        clock_offset(*rows.front()[0], *rows.back()[0], recording, options, warnings);
    for (double* time : rows | std::views::join) *time -= offset;
  }
  if (poses.fixes.empty()) poses.fixes = recording.poses.fixes;
  return poses;
}

}  // namespace rulenav
