#include "rulenav/camera/blur.h"

namespace rulenav {
namespace {

/// `step` is between the values that one result is made of.
void convolve(const float* from, std::ptrdiff_t step, const std::vector<float>& weights, int count,
              float* __restrict to) {
  for (int i = 0; i < count; ++i) to[i] = weights[0] * from[i];
  for (std::ptrdiff_t tap = 1; tap < std::ssize(weights); ++tap) {
    for (int i = 0; i < count; ++i)
      to[i] += weights[tap] * (from[i - tap * step] + from[i + tap * step]);
  }
}

}  // namespace

std::vector<float> gaussian_weights(int reach, double sigma) {
  std::vector<float> weights{1};
  float sum = 1;
  for (int tap = 1; tap <= reach; ++tap)
    sum += 2 * weights.emplace_back(static_cast<float>(std::exp(-tap * tap / (2 * sigma * sigma))));
  for (float& weight : weights) weight /= sum;
  // What would not change a level is left out.
  while (weights.back() < 5e-4F) {
    weights.front() += 2 * weights.back();
    weights.pop_back();
  }
  return weights;
}

cv::Mat blurred(const cv::Mat& floats, int reach, double sigma) {
  const std::vector<float> weights = gaussian_weights(reach, sigma);
  cv::Mat padded;
  cv::copyMakeBorder(floats, padded, reach, reach, reach, reach,
                     cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
  const std::ptrdiff_t channels = floats.channels();
  std::vector<float> row(padded.cols * channels);
  cv::Mat result(floats.size(), floats.type());
  for (int y = 0; y < result.rows; ++y) {
    convolve(padded.ptr<float>(y + reach), std::ssize(row), weights, std::ssize(row), row.data());
    convolve(&row[reach * channels], channels, weights, result.cols * channels,
             result.ptr<float>(y));
  }
  return result;
}

}  // namespace rulenav
