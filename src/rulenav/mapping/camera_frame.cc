#include "rulenav/mapping/camera_frame.h"

#include <ranges>

namespace rulenav {
namespace {

/// A line of sight.
struct Direction {
  double radians;  ///< Clockwise from the camera's heading.
  double slope;
};

class MountedCamera {
 public:
  MountedCamera(const CameraFrame& camera, cv::Size picture)
      : calibration_(camera.calibration ? *camera.calibration
                                        : Calibration::of_fov(camera.fov, picture)),
        roll_(unit_vector(Heading(camera.roll))),
        pitch_(unit_vector(Heading(camera.pitch))) {
    calibration_.check(picture);
  }

  Direction towards(cv::Point2d point) const {
    const auto [x, y] = calibration_.undistorted(point);
    if (calibration_.is_cylinder) return {x, -y};
    const double right = x * roll_.y - y * roll_.x;
    const double up = -x * roll_.x - y * roll_.y;
    const double ahead = pitch_.y - up * pitch_.x;
    return {std::atan2(right, ahead), (up * pitch_.y + pitch_.x) / std::hypot(right, ahead)};
  }
  double focal_length() const { return calibration_.fy; }

 private:
  Calibration calibration_;
  Vec2 roll_;  ///< Its sine and its cosine, as is the next.
  Vec2 pitch_;
};

bool is_cut(const cv::Rect2d& box, cv::Size picture) {
  return box.x < 1 || box.y < 1 || box.br().x > picture.width - 1 ||
         box.br().y > picture.height - 1;
}

Detection detection_of(const SignReading& sign, const MountedCamera& camera, cv::Size picture) {
  const cv::Rect2d& box = sign.box;
  const Corners corners =
      sign.corners.value_or(Corners{box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}});
  std::array<Direction, 4> lines{};
  std::ranges::transform(corners, lines.begin(),
                         [&](cv::Point2d corner) { return camera.towards(corner); });
  const auto [top_left, top_right, bottom_right, bottom_left] = lines;
  const double left = top_left.slope - bottom_left.slope;
  const double right = top_right.slope - bottom_right.slope;
  const double left_edge = (top_left.radians + bottom_left.radians) / 2;
  const double right_edge = (top_right.radians + bottom_right.radians) / 2;
  Detection seen{
      .bearing = (left_edge + right_edge) / 2 / kRadiansPerDegree,
      .slope = (top_left.slope + top_right.slope + bottom_right.slope + bottom_left.slope) / 4,
      .height = (left + right) / 2,
      .pixels = box.height * sign.detail,
      .odds = sign.odds.empty() ? Odds{{sign.category, sign.confidence}} : sign.odds,
      .back = sign.back,
      .plate = sign.plate.has_value()};
  if (is_cut(box, picture) || !(std::min(left, right) > 0)) return seen;
  seen.aspect = (right_edge - left_edge) / seen.height;
  return seen;
}

}  // namespace

Frame frame_of(const CameraFrame& camera, const ViewReading& reading) {
  if (!std::isfinite(camera.turn + camera.pitch + camera.roll + camera.offset.length()))
    throw Error("the camera's mount is not finite", "Give metres and degrees");
  const MountedCamera mounted(camera, reading.size);
  const cv::Point2d middle = cv::Point2d(reading.size.width, reading.size.height) / 2;
  const double left = mounted.towards({0, middle.y}).radians / kRadiansPerDegree;
  const double right = mounted.towards({2 * middle.x, middle.y}).radians / kRadiansPerDegree;
  Frame frame{camera.offset,
              camera.turn + (left + right) / 2,
              right - left,
              mounted.towards({middle.x, 2 * middle.y}).slope,
              mounted.towards({middle.x, 0}).slope,
              mounted.focal_length()};
  for (const SignReading& sign : reading.signs)
    frame.detections.emplace_back(detection_of(sign, mounted, reading.size)).bearing += camera.turn;
  return frame;
}

Obstructions obstructions_of(const CameraFrame& camera, const ViewReading& reading,
                             const Frame& frame) {
  const MountedCamera mounted(camera, reading.size);
  const auto bearing_of = [&](double column) {
    return camera.turn +
           mounted.towards({column, reading.size.height / 2.0}).radians / kRadiansPerDegree;
  };
  Obstructions obstructions;
  for (const cv::Range& columns : reading.covered)
    obstructions.covers.push_back({bearing_of(columns.start), bearing_of(columns.end)});
  for (const auto& [sign, seen] : std::views::zip(reading.signs, frame.detections)) {
    if (auto cause = why_cut_off(sign, reading.size)) {
      const double size = seen.height * std::max(sign.box.width / sign.box.height, 1.0);
      obstructions.cut_signs.push_back({seen.bearing, seen.slope, size, *std::move(cause)});
    }
  }
  return obstructions;
}

}  // namespace rulenav
