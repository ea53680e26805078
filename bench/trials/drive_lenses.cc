#include "drive_lenses.h"

#include <opencv2/imgproc.hpp>

namespace rulenav::trials {
namespace {

constexpr double kFocalLengthInWidths = 0.6;
constexpr double kK1 = -0.25;
constexpr double kK2 = 0.06;
constexpr double kFisheyeFocalLengthInWidths = 0.35;
constexpr double kFisheyeK1 = -0.02;

DriveLens flat_lens(cv::Size size) {
  const double focal_length = kFocalLengthInWidths * size.width;
  const auto undistorted = [&](cv::Point2d pixel) {
    const cv::Point2d seen =
        (pixel - cv::Point2d(size.width - 1, size.height - 1) / 2) / focal_length;
    double low = 1;
    double high = 2;
    while (high - low > 1e-6) {
      const double stretch = (low + high) / 2;
      const double r2 = stretch * stretch * seen.dot(seen);
      (stretch * (1 + kK1 * r2 + kK2 * r2 * r2) < 1 ? low : high) = stretch;
    }
    return low * focal_length * seen;
  };
  const cv::Point2d corner = -undistorted({0, 0});
  const cv::Size wide(2 * cvCeil(corner.x + 1), 2 * cvCeil(corner.y + 1));
  cv::Mat2f map(size);
  for (auto pixel = map.begin(); pixel != map.end(); ++pixel)
    *pixel =
        cv::Point2f(undistorted(pixel.pos()) + cv::Point2d(wide.width - 1, wide.height - 1) / 2);
  return {
      {{"focal_length", focal_length}, {"distortion", {kK1, kK2, 0, 0, 0}}},
      {{.fov = 2 * std::atan(wide.width / 2.0 / focal_length) / kRadiansPerDegree, .size = wide}},
      map,
      44,
      0.46};
}

/// `ray` gives right, ahead and up, for pixels from the picture's centre.
DriveLens wide_lens(cv::Size size, double focal_length, int views,
                    const std::function<cv::Point3d(cv::Point2d)>& ray) {
  const int side = 2 * cvCeil(focal_length + 2);
  DriveLens lens{.places = cv::Mat2f(size)};
  for (int i = 0; i < views; ++i) {
    lens.views.push_back({.heading = Heading(90 * (i - 1)),
                          .fov = 2 * std::atan(side / 2.0 / focal_length) / kRadiansPerDegree,
                          .size = {side, side}});
  }
  for (auto pixel = lens.places.begin(); pixel != lens.places.end(); ++pixel) {
    const cv::Point3d way =
        ray(cv::Point2d(pixel.pos()) - cv::Point2d(size.width - 1, size.height - 1) / 2);
    const int view =
        static_cast<int>(std::lround(heading_of({way.x, way.y}).degrees() / 90) + 1) % 4;
    const Vec2 own = body_from_world({way.x, way.y}, Heading(90 * (view - 1)));
    const double middle = (side - 1) / 2.0;
    *pixel = cv::Point2f(
        cv::Point2d(view * side + middle + focal_length * own.x / own.y,
                    std::clamp(middle - focal_length * way.z / own.y, 0.0, side - 1.0)));
  }
  return lens;
}

DriveLens fisheye_lens(cv::Size size) {
  const double focal_length = kFisheyeFocalLengthInWidths * size.width;
  DriveLens lens = wide_lens(size, focal_length, 3, [&](cv::Point2d pixel) {
    const double radius = cv::norm(pixel) / focal_length;
    double angle = radius;
    for (int i = 0; i < 10; ++i) angle = radius / (1 + kFisheyeK1 * angle * angle);
    const cv::Point2d across = pixel * (std::sin(angle) / cv::norm(pixel));
    return cv::Point3d(across.x, std::cos(angle), -across.y);
  });
  lens.calibration = {{"focal_length", focal_length}, {"distortion", {kFisheyeK1, 0, 0, 0}}};
  lens.half_fov = 82;
  lens.steepest = 0.85;
  return lens;
}

DriveLens panorama_lens(cv::Size size) {
  const double focal_length = size.width / (2 * std::numbers::pi);
  DriveLens lens = wide_lens(size, focal_length, 4, [&](cv::Point2d pixel) {
    const cv::Point2d angles = pixel / focal_length;
    return cv::Point3d(std::sin(angles.x), std::cos(angles.x), -std::tan(angles.y));
  });
  lens.calibration = Json::object();
  lens.half_fov = 180;
  lens.steepest = 0.85;
  return lens;
}

}  // namespace

Image DriveLens::picture(const std::function<Image(const Camera&)>& view, Heading ahead) const {
  std::vector<cv::Mat> parts;
  for (Camera camera : views) {
    camera.heading = ahead.turned(camera.heading.degrees());
    parts.push_back(view(camera));
  }
  Image all;
  cv::hconcat(parts, all);
  Image frame;
  cv::remap(all, frame, places, {}, cv::INTER_LINEAR);
  return frame;
}

DriveLens drive_lens(std::string_view kind, int width) {
  if (kind == "360") return panorama_lens({width, width / 2});
  return (kind == "fisheye" ? fisheye_lens : flat_lens)({width, width * 9 / 16});
}

}  // namespace rulenav::trials
