#include "rulenav/testing/picture_fixtures.h"

#include <opencv2/imgproc.hpp>

namespace rulenav::testing {

Image blotches(cv::Size size, int seed) {
  Image coarse(8, 16);
  cv::RNG(seed + 1).fill(coarse, cv::RNG::UNIFORM, 30, 226);
  Image wide;
  cv::resize(cv::repeat(coarse, 1, 3), wide, {3 * size.width, size.height}, 0, 0, cv::INTER_CUBIC);
  return wide.colRange(size.width, 2 * size.width).clone();
}

Mask differences(const Image& a, const Image& b) {
  Image gaps;
  cv::absdiff(a, b, gaps);
  Mask equal;
  cv::inRange(gaps, cv::Scalar::all(0), cv::Scalar::all(0), equal);
  return ~equal;
}

}  // namespace rulenav::testing
