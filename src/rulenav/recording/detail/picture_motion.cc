// Patches are followed from one small strip to the next, and a rotation and a translation are fitted
// to their flow by reweighted least squares. A patch's distance is unknown, so it may move almost
// freely along its epipolar line, but not across it.

#include "rulenav/recording/detail/picture_motion.h"

#include <Eigen/Dense>
#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

constexpr double kStepsASecond = 10;
/// Pixels a radian, of the strip.
constexpr double kStripFocalLength = 240;
constexpr int kPatchRadius = 7;
constexpr int kMostPatches = 70;
constexpr std::size_t kFewestPatches = 10;
/// Pixels by which a patch is sought to each side, and up and down.
const cv::Point kSearch(56, 12);
/// A dash-cam sees its own bonnet below this.
constexpr double kLowestFollowedSlope = -0.2;
// Of the correlation: a match is so good, and so much better than any other place.
constexpr double kLeastLikeness = 0.8;
constexpr double kLeastLead = 0.04;
/// Pixels: the standard deviation of a match, and less flow than anything that moves has.
constexpr double kMatchError = 0.3;
constexpr double kStillFlow = 0.2;

struct Match {
  cv::Point2d from;
  cv::Point2d to;

  double flow() const { return cv::norm(to - from); }
};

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
  const Match match{corner, cv::Point2d(window.tl() + at + radius) + cv::Point2d(finer({1, 0}), finer({0, 1}))};
  // A row of windows matches itself in many places.
  cv::circle(likeness, at, 3, -1, cv::FILLED);
  double second = 0;
  cv::minMaxLoc(likeness, nullptr, &second);
  return best - second < kLeastLead ? std::nullopt : std::optional(match);
}

struct Egomotion {
  double turn = 0;  ///< Degrees clockwise.
  Vec2 travel;      ///< Right and ahead, over the scene's usual distance.
};

std::optional<Egomotion> egomotion_of(std::span<const Match> matches, const Calibration& strip) {
  using Eigen::Vector3d;
  using Vector6d = Eigen::Matrix<double, 6, 1>;
  constexpr int kRounds = 20;
  // Right, ahead and up.
  const auto ray = [&](cv::Point2d pixel) {
    const double bearing = (pixel.x - strip.cx) / strip.fx;
    return Vector3d(std::sin(bearing), std::cos(bearing), (strip.cy - pixel.y) / strip.fy).normalized();
  };
  std::vector<double> shifts;
  std::vector<std::pair<Vector3d, Vector3d>> flows;
  for (const Match& match : matches) shifts.push_back((match.to.x - match.from.x) / strip.fx);
  // Most of the turn is taken out first, as the model is for small ones.
  const double rough = median_of(shifts);
  for (const Match& match : matches) {
    const Vector3d from = ray(match.from + cv::Point2d(rough * strip.fx / 2, 0));
    const Vector3d to = ray(match.to - cv::Point2d(rough * strip.fx / 2, 0));
    flows.emplace_back((from + to).normalized(), to - from);
  }

  // flow = ray x rotation - (the part of the translation that is across the ray)
  Vector6d motion = Vector6d::Zero();
  std::size_t inliers = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double error = kMatchError / strip.fx * (1 + 30 * std::pow(0.6, round));
    const Vector3d travel = motion.tail<3>();
    Eigen::Matrix<double, 6, 6> normal = Eigen::Matrix<double, 6, 6>::Identity();
    Vector6d pull = Vector6d::Zero();
    inliers = 0;
    for (const auto& [v, flow] : flows) {
      const Vector3d parallax = v * v.dot(travel) - travel;
      const Vector3d along = parallax.norm() > 1e-9 ? parallax.normalized() : v.unitOrthogonal();
      std::array<std::pair<Vector6d, double>, 2> rows;
      double misfit = 0;
      for (const bool is_along : {false, true}) {
        const Vector3d axis = is_along ? along : v.cross(along);
        const double own = is_along ? std::hypot(error, parallax.norm()) : error;
        auto& [row, seen] = rows.at(is_along ? 1 : 0);
        row << axis.cross(v) / own, -axis / own;
        seen = axis.dot(flow) / own;
        misfit += std::pow(seen - row.dot(motion), 2);
      }
      // Cauchy's weight, for wrong matches and for traffic.
      const double weight = 1 / (1 + misfit / 4);
      if (weight > 0.3) ++inliers;
      for (const auto& [row, seen] : rows) {
        normal += weight * row * row.transpose();
        pull += weight * seen * row;
      }
    }
    motion = normal.ldlt().solve(pull);
  }
  if (inliers < std::max(kFewestPatches, matches.size() / 3)) return std::nullopt;
  return Egomotion{-(rough + motion[2]) / kRadiansPerDegree, {motion[3], motion[4]}};
}

/// A frame as a small grey strip.
class Strips {
 public:
  Strips(const RecordingCamera& camera, cv::Size recorded)
      : recorded_(recorded),
        size_(shrunk(camera.optics_for(recorded).calibration)),
        unwrapping_(camera.optics_for(recorded).resized(size_), camera.mount().pitch, camera.mount().roll) {
    const int side = 2 * kPatchRadius + 3;
    cv::erode(unwrapping_.seen(), followed_, Mask(side, side, 1), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
    const Calibration& own = unwrapping_.strip();
    followed_.rowRange(std::min(cvRound(own.cy - kLowestFollowedSlope * own.fy), followed_.rows), followed_.rows) = 0;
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
    if (matches.size() < kFewestPatches) return {};
    const auto stands = [](const Match& match) { return match.flow() < kStillFlow; };
    step.is_still = 3 * std::ranges::count_if(matches, stands) > 2 * std::ssize(matches);
    if (step.is_still) {
      step.turn = 0;
      return {};
    }
    // What stands while the rest moves is a caption, or a part of the vehicle.
    std::erase_if(matches, stands);
    const std::optional<Egomotion> motion = egomotion_of(matches, unwrapping_.strip());
    if (!motion) return {};
    step.turn = motion->turn;
    return motion->travel;
  }

 private:
  static cv::Size shrunk(const Calibration& own) {
    const double factor = std::min(kStripFocalLength / own.fx, 1.0);
    return {cvCeil(factor * own.size.width), cvCeil(factor * own.size.height)};
  }

  cv::Size recorded_;
  cv::Size size_;
  Unwrapping unwrapping_;
  Mask followed_;
};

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
  constexpr std::size_t kBatch = 8;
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
      return recording.next(steps.empty() ? std::numeric_limits<double>::lowest()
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
    if (batch.size() == kBatch) compare_batch();
  }
  compare_batch();
  check_direction(travels, camera.mount().turn);
  return steps;
}

}  // namespace rulenav
