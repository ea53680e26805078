// The flow of a ray v is v x rotation + nearness (v (v . t) - t), for travel along t. A patch's
// nearness is unknown, so it may move almost freely along its epipolar line, but not across it. The
// rotation and t are fitted by Gauss-Newton, with Cauchy's weights for traffic and false matches.

#include "rulenav/recording/detail/egomotion.h"

#include <Eigen/Dense>

#include "rulenav/streets/pose_track.h"

namespace rulenav {
namespace {

using Eigen::Vector3d;
using Vector5d = Eigen::Matrix<double, 5, 1>;

// Standard deviations: of a match in pixels, and as a share of its flow; of the way of travel in
// radians; and of a patch's nearness, as a multiple of the median.
constexpr double kMatchError = 0.3;
constexpr double kFlowError = 0.03;
constexpr double kWayError = 0.1;
constexpr double kNearnessSpread = 2;
/// The sine of the angle from the way of travel, within which parallax says nothing of nearness.
constexpr double kLeastLeverage = 0.05;
constexpr int kFittingRounds = 15;

/// Its axes are right, ahead and up.
struct Flow {
  Vector3d ray;
  Vector3d change;
};

struct Parallax {
  Vector3d along;  ///< The epipolar line.
  double leverage;
  Vector3d rest;  ///< Of the flow, without the rotation.

  Parallax(const Flow& flow, const Vector3d& rotation, const Vector3d& way)
      : along(flow.ray * flow.ray.dot(way) - way),
        leverage(along.norm() + 1e-9),
        rest(flow.change - flow.ray.cross(rotation)) {
    along /= leverage;
  }
  double nearness() const { return rest.dot(along) / std::max(leverage, kLeastLeverage); }
};

}  // namespace

std::optional<Egomotion> egomotion_of(std::span<const Match> matches, const Calibration& strip,
                                      Heading way) {
  const auto median = [](const auto& things, const auto& value) {
    return median_of({std::from_range, things | std::views::transform(value)});
  };
  const auto ray = [&](cv::Point2d pixel) {
    const double bearing = (pixel.x - strip.cx) / strip.fx;
    return Vector3d(std::sin(bearing), std::cos(bearing), (strip.cy - pixel.y) / strip.fy)
        .normalized();
  };
  // Most of the turn is taken out first, as the model is for small ones.
  const cv::Point2d half(
      median(matches, [](const Match& each) { return each.to.x - each.from.x; }) / 2, 0);
  std::vector<Flow> flows;
  for (const auto& [from, to] : matches)
    flows.push_back(
        {(ray(from + half) + ray(to - half)).normalized(), ray(to - half) - ray(from + half)});

  // The rotation, and the radians by which the way is to the right and up.
  Vector5d motion(-median(flows, [](const Flow& each) { return each.change.z(); }), 0, 0, 0, 0);
  std::size_t inliers = 0;
  Vector3d travel;
  for (int round = 0; round < kFittingRounds; ++round) {
    const double error = kMatchError / strip.fx * (1 + 30 * std::pow(0.5, round));
    const Vec2 ahead = unit_vector(way.turned(motion[3] / kRadiansPerDegree));
    std::vector<Parallax> all;
    all.reserve(flows.size());
    for (const Flow& flow : flows)
      all.emplace_back(flow, motion.head<3>(), Vector3d(ahead.x, ahead.y, motion[4]));
    const double usual = median(all, &Parallax::nearness);

    const Vector5d prior(1, 1, 1, 1 / (kWayError * kWayError), 1 / (kWayError * kWayError));
    Eigen::Matrix<double, 5, 5> normal = prior.asDiagonal();
    Vector5d pull = -prior.cwiseProduct(motion);
    inliers = 0;
    travel.setZero();
    for (const auto& [flow, own] : std::views::zip(flows, all)) {
      const Vector3d across = flow.ray.cross(own.along);
      const double across_error = std::hypot(error, kFlowError * own.rest.dot(own.along));
      const double along_error =
          std::hypot(error, kNearnessSpread * usual * std::max(own.leverage, kLeastLeverage));
      const Eigen::Vector2d misfit(own.rest.dot(across) / across_error,
                                   (own.rest.dot(own.along) - usual * own.leverage) / along_error);
      Eigen::Matrix<double, 5, 2> slopes;
      slopes.col(0) << across.cross(flow.ray),
          -own.nearness() * (across.x() * ahead.y - across.y() * ahead.x),
          -own.nearness() * across.z();
      slopes.col(1) << own.along.cross(flow.ray), 0, 0;
      slopes *= Eigen::Vector2d(1 / across_error, 1 / along_error).asDiagonal();
      const double weight = 1 / (1 + misfit.squaredNorm() / 4);
      if (weight > 0.3) ++inliers;
      normal += weight * slopes * slopes.transpose();
      pull += weight * slopes * misfit;
      travel -= own.rest / static_cast<double>(flows.size());
    }
    motion += normal.ldlt().solve(pull);
  }
  if (inliers < std::max(kFewestMatches, matches.size() / 3)) return std::nullopt;
  return Egomotion{-(2 * half.x / strip.fx + motion[2]) / kRadiansPerDegree,
                   {travel.x(), travel.y()}};
}

}  // namespace rulenav
