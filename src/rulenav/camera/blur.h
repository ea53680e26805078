#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace rulenav {

/// From the centre out to `reach` pixels. Those of both sides add up to 1.
std::vector<float> gaussian_weights(int reach, double sigma);

/// A Gaussian blur of floats. Unlike OpenCV's, it gives the same bits on every processor.
cv::Mat blurred(const cv::Mat& floats, int reach, double sigma);

}  // namespace rulenav
