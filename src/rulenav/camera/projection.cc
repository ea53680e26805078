#include "rulenav/camera/projection.h"

#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

using std::numbers::pi;

/// The place in the panorama of each pixel of a camera that faces the yaw, in 1/32 of a pixel as
/// cv::remap takes it. Turning the camera only adds to x.
struct SampleGrid {
  Camera camera;
  cv::Size panorama;
  cv::Mat1i x;
  cv::Mat1i y;

  bool serves(const Camera& other, cv::Size other_panorama) const {
    return panorama == other_panorama && camera.size == other.size && camera.fov == other.fov &&
           camera.pitch == other.pitch;
  }
};

SampleGrid make_grid(const Camera& camera, cv::Size panorama) {
  SampleGrid grid{camera, panorama, cv::Mat1i(camera.size), cv::Mat1i(camera.size)};
  const double focal_length = camera.focal_length();
  const double sine = std::sin(camera.pitch * kRadiansPerDegree);
  const double cosine = std::cos(camera.pitch * kRadiansPerDegree);
  const auto fixed = [](double pixels) { return cvRound(pixels * int{cv::INTER_TAB_SIZE}); };
  for (int y = 0; y < camera.size.height; ++y) {
    const double above = camera.size.height / 2.0 - y - 0.5;
    const double ahead = focal_length * cosine - above * sine;
    const double up = focal_length * sine + above * cosine;
    for (int x = 0, mirror = camera.size.width - 1; x <= mirror; ++x, --mirror) {
      const double right = mirror + 0.5 - camera.size.width / 2.0;
      const double turn = std::atan2(right, ahead) / (2 * pi);
      const double pitch = std::atan2(up, std::sqrt(right * right + ahead * ahead)) / pi;
      grid.x(y, x) = fixed(panorama.width * (0.5 - turn) - 0.5);
      grid.x(y, mirror) = fixed(panorama.width * (0.5 + turn) - 0.5);
      grid.y(y, x) = grid.y(y, mirror) =
          fixed(std::clamp(panorama.height * (0.5 - pitch) - 0.5, 0.0, panorama.height - 1.0));
    }
  }
  return grid;
}

Image sample(const Image& panorama, Heading yaw, const Camera& camera) {
  thread_local SampleGrid grid;
  if (!grid.serves(camera, panorama.size())) grid = make_grid(camera, panorama.size());
  const int period = panorama.cols * cv::INTER_TAB_SIZE;
  const int shift = cvRound(period * camera.heading.turned(-yaw.degrees()).degrees() / 360);

  // A few rows at a time, so that the maps stay in the processor's cache.
  constexpr int kRows = 16;
  constexpr int kFraction = cv::INTER_TAB_SIZE - 1;
  const int width = camera.size.width;
  Image view(camera.size);
  cv::Mat2s whole(kRows, width);
  cv::Mat1w fractions(kRows, width);
  for (int top = 0; top < view.rows; top += kRows) {
    const int rows = std::min(kRows, view.rows - top);
    const int* xs = grid.x[top];
    const int* ys = grid.y[top];
    auto* pixel = whole.ptr<short>();
    auto* fraction = fractions.ptr<ushort>();
    for (int i = 0; i < rows * width; ++i, pixel += 2) {
      const int x = xs[i] + shift - (xs[i] + shift >= period ? period : 0);
      pixel[0] = static_cast<short>(x >> cv::INTER_BITS);
      pixel[1] = static_cast<short>(ys[i] >> cv::INTER_BITS);
      fraction[i] = ((ys[i] & kFraction) << cv::INTER_BITS) | (x & kFraction);
    }
    cv::remap(panorama, view.rowRange(top, top + rows), whole.rowRange(0, rows),
              fractions.rowRange(0, rows), cv::INTER_LINEAR, cv::BORDER_WRAP);
  }
  return view;
}

double mean_difference(const cv::Mat& a, const cv::Mat& b) {
  return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

}  // namespace

bool has_panorama_shape(cv::Size size) {
  constexpr int kNarrowest = 64;
  // cv::remap counts columns in 16 bits.
  constexpr int kWidest = 16384;
  return size.width >= kNarrowest && size.width <= kWidest &&
         std::abs(size.width - 2 * size.height) <= size.width / 100;
}

bool wraps_like_a_panorama(const Image& picture) {
  constexpr int kSamples = 64;
  if (!has_panorama_shape(picture.size())) return false;
  const auto strip = [](const Image& part, cv::Size size) {
    Image smaller;
    cv::resize(part, smaller, size, 0, 0, cv::INTER_AREA);
    return smaller;
  };
  const auto column = [&](int x) { return strip(picture.col(x), {1, kSamples / 2}); };
  // How much columns differ that have nothing to do with each other.
  std::vector<double> apart;
  apart.reserve(kSamples);
  for (int i = 0; i < kSamples; ++i) {
    const int x = i * picture.cols / kSamples;
    apart.push_back(mean_difference(column(x), column((x + picture.cols / 3) % picture.cols)));
  }
  std::ranges::sort(apart);
  const double unrelated = apart[apart.size() / 2];
  const auto spread = [](const Image& line) {
    return mean_difference(line, Image(line.size(), cv::Vec3b(cv::Vec3d(cv::mean(line).val))));
  };
  const Image left = column(0);
  // A plain border matches itself too, but has no horizon in it.
  return mean_difference(left, column(picture.cols - 1)) < unrelated / 4 &&
         spread(left) > unrelated / 4 &&
         spread(strip(picture.row(0), {kSamples, 1})) +
                 spread(strip(picture.row(picture.rows - 1), {kSamples, 1})) <
             0.75 * unrelated;
}

Image levelled(const Image& panorama, double pitch, double roll) {
  const double p = pitch * kRadiansPerDegree;
  const double r = roll * kRadiansPerDegree;
  // The axes are right, ahead and up.
  const cv::Matx33d camera_from_world =
      (cv::Matx33d(1, 0, 0, 0, std::cos(p), -std::sin(p), 0, std::sin(p), std::cos(p)) *
       cv::Matx33d(std::cos(r), 0, std::sin(r), 0, 1, 0, -std::sin(r), 0, std::cos(r)))
          .t();
  const Lens lens = Lens::panorama({}, panorama.size());
  Image level(panorama.size());
  cv::Mat2f places(1, panorama.cols);
  for (int y = 0; y < panorama.rows; ++y) {
    for (int x = 0; x < panorama.cols; ++x) {
      const Vec2 ground = lens.column(x).direction;
      const cv::Vec3d ray = camera_from_world * cv::Vec3d(ground.x, ground.y, lens.row_slope(y));
      const double turn = std::atan2(ray[0], ray[1]) / (2 * pi);
      const double rise = std::atan2(ray[2], std::sqrt(ray[0] * ray[0] + ray[1] * ray[1])) / pi;
      places(0, x) =
          cv::Vec2d(panorama.cols * (0.5 + turn) - 0.5,
                    std::clamp(panorama.rows * (0.5 - rise) - 0.5, 0.0, panorama.rows - 1.0));
    }
    cv::remap(panorama, level.row(y), places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_WRAP);
  }
  return level;
}

Image view_of(const Image& panorama, Heading yaw, const Camera& camera) {
  constexpr int kLargestSampling = 4096;
  const double coarseness = panorama.cols / (2 * pi) / camera.focal_length();
  const int factor = static_cast<int>(std::min<double>(
      coarseness, 1.0 * kLargestSampling / std::max(camera.size.width, camera.size.height)));
  if (factor < 2) return sample(panorama, yaw, camera);
  Camera finer = camera;
  finer.size *= factor;
  Image view;
  cv::resize(sample(panorama, yaw, finer), view, camera.size, 0, 0, cv::INTER_AREA);
  return view;
}

int detail_in(const Image& panorama, const Camera& camera) {
  return cvCeil(panorama.cols / (2 * pi) / camera.focal_length());
}

Image view_of(const Image& panorama, const Lens& whole, const Lens& lens) {
  cv::Mat2f places(lens.size());
  for (int x = 0; x < places.cols; ++x) {
    const Lens::Column& column = lens.column(x);
    const double across = whole.x_of(turn_between(whole.centre(), heading_of(column.direction)));
    for (int y = 0; y < places.rows; ++y)
      places(y, x) =
          cv::Vec2d(across - 0.5, whole.y_of(column.steepness * lens.row_slope(y), column) - 0.5);
  }
  Image view;
  cv::remap(panorama, view, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_WRAP);
  return view;
}

Heading slice_heading(Heading yaw, int slice, int count) {
  return yaw.turned(360.0 * slice / count);
}

int slice_of(Heading yaw, Heading link, int count) {
  const double turn = turn_between(yaw, link);
  const int away = static_cast<int>(std::ceil(std::abs(turn) * count / 360 - 0.5));
  return wrapped(turn < 0 ? -away : away, count);
}

cv::Rect third_towards(const Lens& panorama, Heading ahead) {
  const int width = panorama.size().width;
  const int shift = cvRound(width * turn_between(panorama.centre(), ahead) / 360);
  return {width / 3 + shift, 0, 2 * width / 3 - width / 3, panorama.size().height};
}

}  // namespace rulenav
