#include "rulenav/inject/camera_response.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <span>

#include "rulenav/camera/blur.h"
#include "rulenav/camera/simd/levels.h"

namespace rulenav {
namespace {

/// How many values there are of each level, from 0 to 255.
class Histogram {
 public:
  explicit Histogram(const cv::Mat1b& values) : total_(values.total()) {
    // Neighbours are often equal, and would wait for each other's count.
    std::array<std::array<std::uint32_t, 256>, 4> parts{};
    for (std::size_t i = 0; i < total_; ++i) ++parts[i % 4][values.data[i]];
    for (std::size_t level = 0; level < counts_.size(); ++level)
      counts_[level] = parts[0][level] + parts[1][level] + parts[2][level] + parts[3][level];
  }

  float quantile(double share) const {
    std::int64_t left = cvFloor(share * static_cast<double>(total_ - 1));
    int level = 0;
    while ((left -= counts_[level]) >= 0) ++level;
    return static_cast<float>(level);
  }

 private:
  std::size_t total_;
  std::array<std::uint32_t, 256> counts_{};
};

/// The change across two pixels that one in 200 exceeds.
float steepest_edges(const cv::Mat1f& grey) {
  if (std::min(grey.rows, grey.cols) < 3) return 0;
  cv::Mat1f squares(grey.rows - 2, grey.cols - 2);
  for (int y = 0; y < squares.rows; ++y) {
    const float* above = grey[y] + 1;
    const float* row = grey[y + 1];
    const float* below = grey[y + 2] + 1;
    float* square = squares[y];
    for (int x = 0, end = squares.cols; x < end; ++x) {
      const float across = row[x + 2] - row[x];
      const float down = below[x] - above[x];
      square[x] = across * across + down * down;
    }
  }
  return std::sqrt(largest_but(std::span(squares[0], squares.total()), grey.total() / 200));
}

/// Blurring an edge of sigma s by 1 more flattens it by sqrt(s^2 + 1) / s.
double blur_of(const cv::Mat1f& grey) {
  // The blur that is there anyway: of the finite difference, and of the pixel's own width.
  constexpr double kOwnVariance = 1.0 / 3 + 1.0 / 12;
  const cv::Mat1f softer = blurred(grey, 4, 1);
  const double ratio = (steepest_edges(grey) + 1e-3) / (steepest_edges(softer) + 1e-3);
  const double variance = 1 / std::max(ratio * ratio - 1, 0.01) - kOwnVariance;
  return std::sqrt(std::clamp(variance, 0.1, 1.5));
}

/// The median response to a filter that is blind to edges and ramps (Immerkaer, 1996).
double noise_of(const cv::Mat1b& grey) {
  if (std::min(grey.rows, grey.cols) < 3) return 0;
  cv::Mat1b response(grey.rows - 2, grey.cols - 2);
  std::vector<std::int16_t> down(grey.cols);
  for (int y = 0; y < response.rows; ++y) {
    const std::array rows{grey[y], grey[y + 1], grey[y + 2]};
    for (int x = 0, end = grey.cols; x < end; ++x)
      down[x] = static_cast<std::int16_t>(rows[0][x] - 2 * rows[1][x] + rows[2][x]);
    std::uint8_t* __restrict result = response[y];
    for (int x = 0, end = response.cols; x < end; ++x)
      result[x] = std::min(std::abs(down[x] - 2 * down[x + 1] + down[x + 2]), 255);
  }
  constexpr double kMedianOfUnitNoise = 6 * 0.6745;
  return std::min(Histogram(response).quantile(0.5) / kMedianOfUnitNoise, 8.0);
}

/// The grey-world estimate of the colour cast, weakened because a brick wall is not red light.
cv::Vec3f cast_of(const Image& image, const Mask& brighter_half) {
  const cv::Scalar lit = cv::mean(image, brighter_half) + cv::Scalar::all(1);
  const double mean = (lit[0] + lit[1] + lit[2]) / 3;
  cv::Vec3f placement;
  for (int channel = 0; channel < 3; ++channel)
    placement[channel] = static_cast<float>(std::clamp(0.5 + 0.5 * lit[channel] / mean, 0.9, 1.1));
  return placement;
}

}  // namespace

CameraResponse estimate_response(const Image& surroundings) {
  cv::Mat1b grey;
  cv::cvtColor(surroundings, grey, cv::COLOR_BGR2GRAY);
  const Histogram levels(grey);
  // White paint is about as bright as the brightest things near it, short of the sky, and well
  // above the typical one.
  const float typical = levels.quantile(0.5);
  const float white = std::clamp(0.6F * levels.quantile(0.93) + 0.75F * typical, 112.0F, 235.0F);
  const float black = std::min(levels.quantile(0.02), 0.22F * white);
  const cv::Vec3f placement = cast_of(surroundings, grey >= typical);
  return {black * placement, white * placement, blur_of(cv::Mat1f(grey)), noise_of(grey)};
}

}  // namespace rulenav
