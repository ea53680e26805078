#include "rulenav/inject/camera_response.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

float quantile(const cv::Mat1f& image, double share) {
  std::vector<float> values(image.begin(), image.end());
  const auto nth = values.begin() + cvFloor(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

float steepest_edges(const cv::Mat1f& grey) {
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(grey, across, CV_32F, 1, 0, 1);
  cv::Sobel(grey, down, CV_32F, 0, 1, 1);
  cv::magnitude(across, down, across);
  return quantile(across, 0.995);
}

/// Blurring an edge of sigma s by 1 more flattens it by sqrt(s^2 + 1) / s.
double blur_of(const cv::Mat1f& grey) {
  // The blur that is there anyway: of the finite difference, and of the pixel's own width.
  constexpr double kOwnVariance = 1.0 / 3 + 1.0 / 12;
  cv::Mat1f softer;
  cv::GaussianBlur(grey, softer, {}, 1);
  const double ratio = (steepest_edges(grey) + 1e-3) / (steepest_edges(softer) + 1e-3);
  const double variance = 1 / std::max(ratio * ratio - 1, 0.01) - kOwnVariance;
  return std::sqrt(std::clamp(variance, 0.1, 1.5));
}

/// The median response to a filter that is blind to edges and ramps (Immerkaer, 1996).
double noise_of(const cv::Mat1f& grey) {
  const cv::Matx31f second_difference(1, -2, 1);
  cv::Mat1f response;
  cv::sepFilter2D(grey, response, CV_32F, second_difference, second_difference);
  constexpr double kMedianOfUnitNoise = 6 * 0.6745;
  return std::min(quantile(cv::abs(response), 0.5) / kMedianOfUnitNoise, 8.0);
}

/// The grey-world estimate of the colour cast, weakened because a brick wall is not red light.
cv::Vec3f cast_of(const Image& image, const cv::Mat1f& grey) {
  const cv::Scalar lit = cv::mean(image, grey >= quantile(grey, 0.5)) + cv::Scalar::all(1);
  const double mean = (lit[0] + lit[1] + lit[2]) / 3;
  cv::Vec3f placement;
  for (int channel = 0; channel < 3; ++channel)
    placement[channel] = static_cast<float>(std::clamp(0.5 + 0.5 * lit[channel] / mean, 0.9, 1.1));
  return placement;
}

}  // namespace

CameraResponse estimate_response(const Image& surroundings) {
  cv::Mat1b bytes;
  cv::cvtColor(surroundings, bytes, cv::COLOR_BGR2GRAY);
  const cv::Mat1f grey(bytes);
  // White paint is about as bright as the brightest things near it, short of the sky, and well
  // above the typical one.
  const float typical = quantile(grey, 0.5);
  const float white = std::clamp(0.6F * quantile(grey, 0.93) + 0.75F * typical, 112.0F, 235.0F);
  const float black = std::min(quantile(grey, 0.02), 0.22F * white);
  const cv::Vec3f placement = cast_of(surroundings, grey);
  return {black * placement, white * placement, blur_of(grey), noise_of(grey)};
}

}  // namespace rulenav
