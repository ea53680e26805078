#include "rulenav/recording/detail/visual_odometry.h"

#include "rulenav/recording/detail/clock_offset.h"

namespace rulenav {
namespace {

/// Seconds to each side, over which the speed is averaged. It goes on for so long beyond the fixes.
constexpr double kSpeedWindow = 2;
/// The standard deviations of the result's jitter, in metres and degrees.
constexpr double kOdometryJitter = 0.2;
constexpr double kOdometryWaver = 0.3;

}  // namespace

PoseTrack visual_odometry(std::span<const PictureStep> steps, std::span<const Fix> fixes) {
  const auto is_known = [](const PictureStep& step) { return step.turn.has_value(); };
  const std::vector<TimedPose> seconds = by_the_second(fixes);
  const PoseTrack rough = PoseTrack::of_rough(seconds, false);
  if (2 * std::ranges::count_if(steps, is_known) <= std::ssize(steps) || rough.poses().empty())
    return {};

  // At first as if it went at one metre a second, whenever the picture moves.
  std::vector<TimedPose> poses{{steps.front().time}};
  for (const auto& [before, step] : steps | std::views::pairwise) {
    const auto from = rough.at(before.time);
    const auto to = rough.at(step.time);
    const double turn = step.turn.value_or(from && to ? turn_between(from->facing, to->facing) : 0);
    const TimedPose last = poses.back();
    const double metres = step.is_still ? 0 : step.time - before.time;
    poses.push_back({step.time, last.position + metres * unit_vector(last.facing.turned(turn / 2)),
                     last.facing.turned(turn)});
  }
  const PoseTrack unscaled(poses);

  // The speed is the scale that takes those steps to the fixes' own, whatever the angle between
  // them.
  struct Leg {
    double time;
    Vec2 product;
    double square;
  };
  std::vector<Leg> legs;
  for (const auto& [from, to] : seconds | std::views::pairwise) {
    const auto start = unscaled.at(from.time);
    const auto stop = unscaled.at(to.time);
    if (!start || !stop) continue;
    const Vec2 own = stop->position - start->position;
    const Vec2 received = to.position - from.position;
    // Across a gap in the fixes, as in a tunnel, the speed is its mean.
    const int pieces = static_cast<int>(std::clamp(std::round(to.time - from.time), 1.0, 1e4));
    for (int i = 0; i < pieces; ++i) {
      legs.push_back({std::lerp(from.time, to.time, (i + 0.5) / pieces),
                      (1.0 / pieces / pieces) * Vec2{cross(received, own), dot(received, own)},
                      dot(own, own) / pieces / pieces});
    }
  }
  std::vector<TimedPose> scaled;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const double time = poses[i].time;
    Vec2 product;
    double square = 0;
    bool is_covered = false;
    for (auto leg = std::ranges::lower_bound(legs, time - kSpeedWindow, {}, &Leg::time);
         leg != legs.end() && leg->time < time + kSpeedWindow; ++leg) {
      const double weight = 1 - std::abs(leg->time - time) / kSpeedWindow;
      product = product + weight * leg->product;
      square += weight * leg->square;
      is_covered = true;
    }
    if (!is_covered) continue;
    const double speed = square > 1e-9 ? product.length() / square : 0;
    const Vec2 position = scaled.empty() ? Vec2()
                                         : scaled.back().position +
                                               speed * (poses[i].position - poses[i - 1].position);
    scaled.push_back({time, position, poses[i].facing});
  }
  return PoseTrack(std::move(scaled), kOdometryJitter, kOdometryWaver);
}

}  // namespace rulenav
