#include "rulenav/mapping/detail/adjustment.h"

#include <ceres/tiny_solver.h>

namespace rulenav::mapping {
namespace {

/// Errors beyond so many standard deviations count less than their square.
constexpr double kOutlier = 2;

/// The unknowns come in threes: each sign's x, y and logarithm of size, and then any shift of the
/// pose in x, y and radians clockwise. The names in capitals are those that Ceres asks for.
class Residuals {
 public:
  // NOLINTBEGIN(readability-identifier-naming, performance-enum-size)
  using Scalar = double;
  enum { NUM_RESIDUALS = Eigen::Dynamic, NUM_PARAMETERS = Eigen::Dynamic };
  int NumResiduals() const { return rows_; }
  int NumParameters() const { return static_cast<int>(3 * signs_.size()) + (pose_ ? 3 : 0); }
  // NOLINTEND(readability-identifier-naming, performance-enum-size)

  Residuals(std::span<const SignEstimate> signs, std::optional<PoseError> pose)
      : signs_(signs), pose_(pose), rows_(pose ? 3 : 0) {
    for (const SignEstimate& sign : signs) rows_ += 2 * static_cast<int>(sign.views.size()) + 1;
  }

  bool operator()(const double* unknowns, double* residuals, double* derivatives) const {
    Eigen::Map<Eigen::MatrixXd> jacobian(derivatives, derivatives != nullptr ? rows_ : 0,
                                         NumParameters());
    jacobian.setZero();
    const Eigen::Index robot = 3 * std::ssize(signs_);
    const Vec2 shift = pose_ ? Vec2{unknowns[robot], unknowns[robot + 1]} : Vec2();
    Eigen::Index row = 0;
    const auto add = [&](double value, double error, Eigen::Index column,
                         const Eigen::RowVector3d& own,
                         const std::optional<Eigen::RowVector3d>& by_the_pose = {}) {
      const double deviations = std::abs(value) / error;
      const double softened =
          deviations > kOutlier ? std::sqrt(kOutlier * (2 * deviations - kOutlier)) : deviations;
      residuals[row] = std::copysign(softened, value);
      const double slope = (deviations > kOutlier ? kOutlier / softened : 1) / error;
      if (derivatives != nullptr) jacobian.block<1, 3>(row, column) = slope * own;
      if (derivatives != nullptr && by_the_pose)
        jacobian.block<1, 3>(row, robot) = slope * *by_the_pose;
      ++row;
    };
    for (Eigen::Index column = 0; const SignEstimate& sign : signs_) {
      const double log_size = unknowns[column + 2];
      for (const Bearing& view : sign.views) {
        const bool moves = pose_ && view.is_from_the_robot;
        const Vec2 offset =
            Vec2{unknowns[column], unknowns[column + 1]} - view.from - (moves ? shift : Vec2());
        const double range = std::max(offset.length(), 0.1);
        const auto [x, y] = (1 / (range * range)) * offset;
        const auto if_it_moves = [&](const Eigen::RowVector3d& slopes) {
          return moves ? std::optional(slopes) : std::nullopt;
        };
        add(std::atan2(cross(view.direction, offset), dot(view.direction, offset)) +
                (moves ? unknowns[robot + 2] : 0),
            view.direction_error, column, {-y, x, 0}, if_it_moves({y, -x, 1}));
        add(std::log(view.height * range) - log_size, view.height_error, column, {x, y, -1},
            if_it_moves({-x, -y, 0}));
      }
      add(log_size - std::log(sign.usual.metres), sign.usual.error, column, {0, 0, 1});
      column += 3;
    }
    for (int axis = 0; pose_ && axis < 3; ++axis) {
      add(unknowns[robot + axis], axis < 2 ? pose_->position : pose_->heading, robot,
          Eigen::RowVector3d::Unit(axis));
    }
    return true;
  }

 private:
  std::span<const SignEstimate> signs_;
  std::optional<PoseError> pose_;
  int rows_;
};

}  // namespace

PoseShift adjust(std::span<SignEstimate> signs, std::optional<PoseError> pose) {
  const Residuals residuals(signs, pose);
  Eigen::VectorXd unknowns = Eigen::VectorXd::Zero(residuals.NumParameters());
  for (Eigen::Index column = 0; const SignEstimate& sign : signs) {
    unknowns.segment<3>(column) << sign.position.x, sign.position.y, std::log(sign.size.metres);
    column += 3;
  }
  ceres::TinySolver<Residuals> solver;
  solver.options.max_num_iterations = 12;
  solver.options.function_tolerance = 0.01;
  solver.Solve(residuals, &unknowns);

  Eigen::VectorXd values(residuals.NumResiduals());
  Eigen::MatrixXd jacobian(values.size(), unknowns.size());
  residuals(unknowns.data(), values.data(), jacobian.data());
  for (Eigen::Index column = 0; SignEstimate& sign : signs) {
    const auto own = jacobian.middleCols<3>(column);
    const Eigen::Matrix3d covariance =
        (own.transpose().lazyProduct(own) + 1e-9 * Eigen::Matrix3d::Identity()).inverse();
    sign.position = {unknowns[column], unknowns[column + 1]};
    sign.size = {std::exp(unknowns[column + 2]), std::sqrt(covariance(2, 2))};
    sign.covariance = {covariance(0, 0), covariance(0, 1), covariance(1, 1)};
    column += 3;
  }
  if (!pose) return {};
  const Eigen::Vector3d shift = unknowns.tail<3>();
  return {{shift.x(), shift.y()}, shift.z() / kRadiansPerDegree};
}

}  // namespace rulenav::mapping
