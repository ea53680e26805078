#include "rulenav/detection/light_finder.h"

#include <opencv2/imgproc.hpp>

#include <embedded.h>
#include "rulenav/core/hash.h"

namespace rulenav {

LightFinder::LightFinder()
    : network_("the built-in light finder", embedded::weights_lights_onnx()) {}

std::string LightFinder::fingerprint() { return fingerprint_of({embedded::weights_lights_onnx()}); }

std::vector<FoundLight> LightFinder::find(const Image& picture) const {
  constexpr int kCellPixels = 8;
  // A street has many windows and few lights, unlike the pictures that it learnt from.
  constexpr float kLeastLogit = 2;
  Tensor given{{1, picture.rows, picture.cols, 3}, std::vector<float>(3 * picture.total())};
  picture.convertTo(cv::Mat(picture.size(), CV_32FC3, given.values.data()), CV_32F);
  Tensor cells = network_.run(std::array{&given}).front();
  const cv::Mat1f logits(static_cast<int>(cells.shape[2]), static_cast<int>(cells.shape[3]),
                         cells.values.data());
  const cv::Mat1f log_heights(logits.rows, logits.cols, cells.values.data() + logits.total());
  cv::Mat1f peaks;
  cv::dilate(logits, peaks, cv::Mat1b::ones(5, 3));
  std::vector<FoundLight> lights;
  for (int y = 0; y < logits.rows; ++y) {
    for (int x = 0; x < logits.cols; ++x) {
      if (logits(y, x) >= std::max(peaks(y, x), kLeastLogit))
        lights.push_back(
            {kCellPixels * cv::Point2d(x + 0.5, y + 0.5), std::exp(log_heights(y, x))});
    }
  }
  return lights;
}

}  // namespace rulenav
