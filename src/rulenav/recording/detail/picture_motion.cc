// Patches are followed from one small strip to the next.

#include "rulenav/recording/detail/picture_motion.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/recording/detail/egomotion.h"

namespace rulenav {
namespace {

constexpr double kStepsASecond = 10;
/// Pixels a radian, of the strip.
constexpr double kStripFocalLength = 240;
constexpr int kPatchRadius = 7;
constexpr int kMostPatches = 70;
/// Pixels by which a patch is sought to each side, and up and down.
const cv::Point kSearch(68, 14);
/// A dash-cam sees its own bonnet below this.
constexpr double kLowestFollowedSlope = -0.2;
// Of the correlation: a match is so good, and so much better than any other place.
constexpr double kLeastLikeness = 0.8;
constexpr double kLeastLead = 0.04;
/// Pixels. Anything that moves has more flow.
constexpr double kStillFlow = 0.2;

/// Where a parabola through three evenly spaced values peaks, from the middle one.
double peak_between(double before, double middle, double after) {
  return (before - after) / std::min(2 * (before - 2 * middle + after), -1e-9);
}

std::optional<Match> follow(cv::Point corner, const cv::Mat1b& before, const cv::Mat1b& after) {
  const cv::Point radius(kPatchRadius, kPatchRadius);
  const cv::Rect patch(corner - radius, corner + radius + cv::Point(1, 1));
  const cv::Rect window =
      cv::Rect(patch.tl() - kSearch, patch.br() + kSearch) & cv::Rect({}, after.size());
  cv::Mat1f likeness;
  cv::matchTemplate(after(window), before(patch), likeness, cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::Point at;
  cv::minMaxLoc(likeness, nullptr, &best, nullptr, &at);
  if (best < kLeastLikeness || !cv::Rect(1, 1, likeness.cols - 2, likeness.rows - 2).contains(at))
    return std::nullopt;
  const auto finer = [&](cv::Point axis) {
    return peak_between(likeness(at - axis), best, likeness(at + axis));
  };
  const Match match{
      corner, cv::Point2d(window.tl() + at + radius) + cv::Point2d(finer({1, 0}), finer({0, 1}))};
  // A row of windows matches itself in many places.
  cv::circle(likeness, at, 3, -1, cv::FILLED);
  double second = 0;
  cv::minMaxLoc(likeness, nullptr, &second);
  return best - second < kLeastLead ? std::nullopt : std::optional(match);
}

/// A frame as a small grey strip.
class Strips {
 public:
  Strips(const RecordingCamera& camera, cv::Size recorded)
      : way_(-camera.mount().turn),
        recorded_(recorded),
        size_(shrunk(camera.optics_for(recorded).calibration)),
        unwrapping_(camera.optics_for(recorded).resized(size_), camera.mount().pitch,
                    camera.mount().roll) {
    const int side = 2 * kPatchRadius + 3;
    cv::erode(unwrapping_.seen(), followed_, Mask(side, side, 1), {-1, -1}, 1, cv::BORDER_CONSTANT,
              0);
    const Calibration& own = unwrapping_.strip();
    followed_.rowRange(std::min(cvRound(own.cy - kLowestFollowedSlope * own.fy), followed_.rows),
                       followed_.rows) = 0;
  }

  /// Empty if the frame is damaged, or of another size.
  cv::Mat1b of(const RecordedFrame& frame) const try {
    const Image picture = frame.picture();
    if (picture.size() != recorded_) return {};
    // Averaging over areas is quick only by a whole factor.
    Image small;
    cv::resize(picture, small, size_ * 2);
    cv::resize(small, small, size_, 0, 0, cv::INTER_AREA);
    cv::Mat1b grey;
    cv::cvtColor(unwrapping_.of(small), grey, cv::COLOR_BGR2GRAY);
    return grey;
  } catch (const Error&) {
    return {};
  }

  /// Sets the step's turn, and returns its travel.
  Vec2 compare(const cv::Mat1b& before, const cv::Mat1b& after, PictureStep& step) const {
    if (before.empty() || after.empty()) return {};
    std::vector<cv::Point2f> corners;
    const double spacing = std::sqrt(cv::countNonZero(followed_) / (3.0 * kMostPatches));
    cv::goodFeaturesToTrack(before, corners, kMostPatches, 0.005, spacing, followed_, 5);
    std::vector<Match> matches;
    for (const cv::Point corner : corners) {
      if (const auto match = follow(corner, before, after)) matches.push_back(*match);
    }
    if (matches.size() < kFewestMatches) return {};
    const auto stands = [](const Match& match) { return match.flow() < kStillFlow; };
    step.is_still = 3 * std::ranges::count_if(matches, stands) > 2 * std::ssize(matches);
    if (step.is_still) {
      step.turn = 0;
      return {};
    }
    // What stands while the rest moves is a caption, or a part of the vehicle.
    std::erase_if(matches, stands);
    const std::optional<Egomotion> motion = egomotion_of(matches, unwrapping_.strip(), way_);
    if (!motion) return {};
    step.turn = motion->turn;
    return motion->travel;
  }

 private:
  static cv::Size shrunk(const Calibration& own) {
    const double factor = std::min(kStripFocalLength / own.fx, 1.0);
    return {cvCeil(factor * own.size.width), cvCeil(factor * own.size.height)};
  }

  Heading way_;  ///< In which it goes, from its axis.
  cv::Size recorded_;
  cv::Size size_;
  Unwrapping unwrapping_;
  Mask followed_;
};

/// No vehicle's turn changes at once, so a step unlike both its neighbours is a false match, and a
/// short lapse can be bridged.
void mend_turns(std::span<PictureStep> steps) {
  constexpr double kLargestJerk = 4;
  constexpr std::size_t kLongestLapse = 3;
  for (auto [before, step, after] : steps | std::views::adjacent<3>) {
    const auto is_unlike = [&](const PictureStep& other) {
      return !other.turn || std::abs(*other.turn - step.turn.value_or(0)) > kLargestJerk;
    };
    if (is_unlike(before) && is_unlike(after) && (before.turn || after.turn)) step.turn.reset();
  }
  for (std::size_t known = 0, i = 1; i < steps.size(); ++i) {
    const std::optional<double> from = steps[known].turn;
    const std::optional<double> to = steps[i].turn;
    if (!to) continue;
    const bool is_short = i - known <= kLongestLapse + 1 &&
                          steps[i].time - steps[known].time < 2 * kLongestPictureStep;
    for (std::size_t own = known + 1; from && is_short && own < i; ++own)
      steps[own].turn =
          std::lerp(*from, *to, static_cast<double>(own - known) / static_cast<double>(i - known));
    known = i;
  }
}

/// Every sign would be put in the wrong place.
void check_direction(std::span<const Vec2> travels, double mount_turn) {
  constexpr double kLeastTravel = 0.002;
  constexpr double kFewestSteps = 20;
  constexpr double kFarthestOff = 45;
  Vec2 sum;
  double count = 0;
  for (const Vec2 travel : travels) {
    if (travel.length() < kLeastTravel) continue;
    sum = sum + (1 / travel.length()) * travel;
    ++count;
  }
  const Heading way = heading_of(sum);
  if (count < kFewestSteps || sum.length() < 0.7 * count ||
      angle_between(way.turned(mount_turn), {}) < kFarthestOff)
    return;
  throw Error("the pictures show that the camera does not look the way that its mount says",
              formatted("Give --camera-yaw {:.0f}", turn_between({}, way)));
}

}  // namespace

std::vector<PictureStep> picture_motion(CameraRecording& recording, const RecordingCamera& camera,
                                        const Progress& progress) {
  constexpr std::size_t kComparedAtOnce = 8;
  const std::vector<Image> first = recording.preview(1);
  if (first.empty()) return {};
  const Strips strips(camera, first[0].size());
  std::vector<PictureStep> steps;
  std::vector<Vec2> travels;
  std::vector<RecordedFrame> batch;
  cv::Mat1b latest;
  const auto compare_batch = [&] {
    std::vector<cv::Mat1b> greys(batch.size() + 1, latest);
    parallel_for(batch.size(), [&](std::size_t i) { greys[i + 1] = strips.of(batch[i]); });
    travels.resize(steps.size());
    parallel_for(batch.size(), [&](std::size_t i) {
      const std::size_t own = steps.size() - batch.size() + i;
      if (own > 0 && steps[own].time - steps[own - 1].time <= kLongestPictureStep)
        travels[own] = strips.compare(greys[i], greys[i + 1], steps[own]);
    });
    latest = greys.back();
    batch.clear();
  };
  const auto next = [&]() -> std::optional<RecordedFrame> {
    try {
      return recording.next(steps.empty()
                                ? std::numeric_limits<double>::lowest()
                                : steps.back().time + 1 / kStepsASecond - recording.usual_step / 2);
    } catch (const Error&) {
      // It is reported when the signs are read.
      return std::nullopt;
    }
  };
  for (std::size_t seen = 1; const std::optional<RecordedFrame> frame = next(); ++seen) {
    if (progress) progress(seen, recording.frames);
    if (!frame->picture || (!steps.empty() && frame->time <= steps.back().time)) continue;
    steps.push_back({frame->time});
    batch.push_back(*frame);
    if (batch.size() == kComparedAtOnce) compare_batch();
  }
  compare_batch();
  mend_turns(steps);
  check_direction(travels, camera.mount().turn);
  return steps;
}

}  // namespace rulenav
