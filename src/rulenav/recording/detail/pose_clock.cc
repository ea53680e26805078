#include "rulenav/recording/detail/pose_clock.h"

#include "rulenav/recording/detail/clock_offset.h"
#include "rulenav/recording/instant.h"

namespace rulenav {
namespace {

/// Times that count from the first frame say nothing of their clock. Poses are taken to share it
/// only if they last about as long: within this factor, or the smaller one if there is one a frame.
constexpr double kLargestDurationRatio = 1.5;
constexpr double kLargestRatioIfPaired = 1.05;
/// Poses by another clock start with the frames if they last as long, to within so many frames.
constexpr double kSameDurationInFrames = 1.5;

/// Seconds. An offset that the pictures give to within this counts as found, and one that is less
/// sure than the next as unknown.
constexpr double kErrorOfAFoundOffset = 1.5;
constexpr double kLargestUsefulError = 90;
/// With less evidence than this at its best, a track is of another drive.
constexpr double kLeastEvidence = -8;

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

/// A track with dates is from a receiver, whose clock is right. A camera's seldom is.
double offset_of_a_dated_track(ClockedPoses& poses, const CameraRecording& recording,
                               const WatchOptions& options, const MotionSource& motion,
                               std::vector<std::string>& warnings) {
  const Source source{options.poses};
  ClockGuess guess{options.start_time, !options.start_time};
  if (!guess.seconds)
    guess.seconds = is_unix_time(recording.start) ? recording.start : recording.created;
  const std::string dates =
      formatted("the track runs from {} to {}, and the frames {}",
                instant_text(poses.fixes.front().time), instant_text(poses.fixes.back().time),
                guess.seconds ? "begin at " + instant_text(*guess.seconds) : "have no date");
  constexpr std::string_view kRemedy =
      "Give the track of this drive. If it is, give the first frame's time as --start-time, like "
      "2026-05-01T14:30:05+02:00";
  if (guess.seconds) *guess.seconds -= recording.start;
  const auto find = [&] {
    return find_clock_offset(poses.fixes, poses.steps, recording.start, recording.end, guess);
  };
  // The dates are checked first, as looking at the pictures takes a while.
  if (!find() || (options.exact_clock && !guess.seconds)) source.fail(dates, kRemedy);
  if (!options.exact_clock || !all_have_headings(poses.fixes)) poses.steps = motion();
  if (options.exact_clock) return guess.seconds.value_or(0);
  const ClockOffset found = find().value_or(ClockOffset());
  if (found.evidence < kLeastEvidence)
    source.fail("the pictures do not turn and stop as this track does: " + dates, kRemedy);
  if (found.error > kLargestUsefulError)
    source.fail("the pictures do not show where on this track they begin: " + dates, kRemedy);
  poses.clock_error = found.error;
  if (found.error <= kErrorOfAFoundOffset) {
    poses.clock_offset = found.seconds - guess.seconds.value_or(found.seconds);
  } else {
    warnings.push_back(
        formatted("The first frame is taken to be of {}, but the pictures turn and stop too little "
                  "to tell it to within {:.0f} s. "
                  "Verdicts that depend on it are \"uncertain\". If you know the time, give "
                  "--start-time and --exact-clock.",
                  instant_text(found.seconds + recording.start), std::ceil(found.error)));
  }
  return found.seconds;
}

/// Plain seconds are said to be by the frames' clock, and are moved only if the pictures show
/// otherwise.
double corrected(double offset, ClockedPoses& poses, const CameraRecording& recording) {
  const auto found =
      find_clock_offset(poses.fixes, poses.steps, recording.start, recording.end, {offset});
  if (!found || found->error > kErrorOfAFoundOffset ||
      std::abs(found->seconds - offset) <= found->error)
    return offset;
  poses.clock_error = found->error;
  poses.clock_offset = found->seconds - offset;
  return found->seconds;
}

}  // namespace

ClockedPoses poses_on_the_frames_clock(const CameraRecording& recording,
                                       const WatchOptions& options, const MotionSource& motion,
                                       std::vector<std::string>& warnings) {
  ClockedPoses poses{options.poses.empty() ? recording.poses : read_poses_at(options.poses)};
  const bool only_fixes = poses.odometry.empty() && poses.fixes.size() > 1;
  const bool lacks_headings = only_fixes && !all_have_headings(poses.fixes);
  if (options.poses.empty()) {
    check_overlap(poses.odometry, "odometry", recording, {options.source});
    check_overlap(poses.fixes, "fixes", recording, {options.source});
    if (lacks_headings) poses.steps = motion();
    return poses;
  }
  const std::vector<PoseRow> rows = rows_of(poses);
  double offset = 0;
  if (poses.by_frame || !recording.has_seconds) {
    pair_with_frames(rows, recording, {options.poses});
    if (lacks_headings) poses.steps = motion();
  } else if (only_fixes && poses.has_dates) {
    offset = offset_of_a_dated_track(poses, recording, options, motion, warnings);
  } else {
    check_duration(rows, recording, options);
    offset = clock_offset(*rows.front()[0], *rows.back()[0], recording, options, warnings);
    if (lacks_headings || (only_fixes && !options.exact_clock)) poses.steps = motion();
    if (only_fixes && !options.exact_clock) offset = corrected(offset, poses, recording);
  }
  for (double* time : rows | std::views::join) *time -= offset;
  if (poses.fixes.empty()) poses.fixes = recording.poses.fixes;
  return poses;
}

}  // namespace rulenav
