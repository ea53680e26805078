#include "rulenav/camera/blindness.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/simd/levels.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

// The limits lie between street photographs that may be trained on, and spoiled copies of them.

constexpr int kLeastSide = 16;
/// Pictures are shrunk until their longer side, and their sign, have no more pixels than these.
constexpr int kSceneSide = 384;
constexpr int kSignSide = 48;
/// Grey levels from the darkest part to the brightest.
constexpr double kLeastContrast = 4;
/// Of the pixels that are within that of the commonest tone, as under a camera's own caption.
constexpr double kLargestPlainShare = 0.98;
/// Of the variance, the share that smoothing over 3 pixels leaves. White noise keeps 0.01. A
/// crop is mostly fine detail, and so is one small sign before a wall.
constexpr double kLeastCoarseVariance = 0.12;
constexpr double kLeastCoarseVarianceOfASign = 0.05;
// Sharpness is the steepest slope after smoothing over 1 pixel, divided by that over 3 pixels. It
// is about 3 for a clean edge, 1 for one that was blurred already, and 8 for noise.
constexpr double kLeastSharpness = 1.6;
constexpr double kLeastSharpnessEachWay = 1.3;
constexpr double kSharpnessOfNoise = 6;
/// Lamps by night are as sharp, but few. In noise the steepest slope is 5 times the median one.
constexpr double kSteepestOfNoise = 10;

cv::Mat1f grey_at_most(const Image& picture, int side) {
  const int factor = std::min((std::max(picture.cols, picture.rows) + side - 1) / side,
                              std::min(picture.cols, picture.rows) / kLeastSide);
  cv::Mat1b grey;
  cv::cvtColor(binned(picture, factor), grey, cv::COLOR_BGR2GRAY);
  return grey;
}

cv::Mat1f smoothed(const cv::Mat1f& grey, double sigma) {
  cv::Mat1f smooth;
  cv::GaussianBlur(grey, smooth, {}, sigma);
  return smooth;
}

double variance_of(const cv::Mat1f& grey) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(grey, mean, deviation);
  return deviation[0] * deviation[0];
}

/// The change over one `step` that one pixel in `rarity` exceeds.
double steepest(const cv::Mat1f& grey, cv::Point step, std::size_t rarity = 1000) {
  const cv::Rect inner(2, 2, grey.cols - 4, grey.rows - 4);
  cv::Mat1f changes;
  cv::absdiff(grey(inner), grey(inner + step), changes);
  return largest_but(std::span(changes[0], changes.total()), changes.total() / rarity);
}

bool is_mostly_plain(const cv::Mat1f& grey, double variance, double range) {
  // A quick bound: with so few pixels apart from the rest, it could vary no more than this.
  if (variance > kLeastContrast * kLeastContrast + (1 - kLargestPlainShare) * range * range)
    return false;
  std::vector<float> tones(grey.begin(), grey.end());
  const auto median = tones.begin() + std::ssize(tones) / 2;
  std::ranges::nth_element(tones, median);
  return cv::countNonZero(cv::abs(grey - *median) < kLeastContrast) >
         kLargestPlainShare * static_cast<double>(grey.total());
}

std::string plain_tone(const cv::Mat1f& grey) {
  const double tone = cv::mean(grey)[0];
  if (tone < 32) return "black";
  return tone > 224 ? "white" : "blank";
}

}  // namespace

std::optional<std::string> why_blind(const Image& picture, double sign_pixels) {
  if (std::min(picture.cols, picture.rows) < kLeastSide)
    return formatted("the picture is too small, at {} by {} pixels", picture.cols, picture.rows);
  const int longer = std::max(picture.cols, picture.rows);
  const double side = std::min<double>(kSceneSide, kSignSide * longer / std::max(sign_pixels, 1.0));
  const cv::Mat1f grey = grey_at_most(picture, std::max(cvCeil(side), 1));
  const cv::Mat1f fine = smoothed(grey, 1);
  const cv::Mat1f coarse = smoothed(grey, 3);
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(fine, &darkest, &brightest);
  const bool bare_scene = sign_pixels == 0 && longer > 2 * kSignSide;
  if (brightest - darkest < kLeastContrast ||
      (bare_scene && is_mostly_plain(fine, variance_of(fine), brightest - darkest))) {
    return formatted("the picture is {}, and shows nothing", plain_tone(grey));
  }

  std::vector<std::pair<double, double>> slopes;
  for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1), cv::Point(1, 1), cv::Point(1, -1)})
    slopes.emplace_back(steepest(fine, step), steepest(coarse, step));
  const double strongest = std::ranges::max(slopes, {}, &std::pair<double, double>::second).second;
  std::vector<double> sharpness;
  for (const auto& [of_fine, of_coarse] : slopes) {
    // Across a bare horizon there is an edge, and along it nothing to judge by.
    if (of_coarse > strongest / 10) sharpness.push_back(of_fine / of_coarse);
  }
  if (sharpness.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(sharpness);
  const double kept = variance_of(coarse) / variance_of(grey);
  const bool is_grainy = least > kSharpnessOfNoise;
  const auto is_even = [&] {
    return slopes.front().first < kSteepestOfNoise * steepest(fine, {1, 0}, 2);
  };
  if (bare_scene ? kept < kLeastCoarseVariance || (is_grainy && is_even())
                 : kept < kLeastCoarseVarianceOfASign && is_grainy)
    return "the picture shows only noise";
  if (most < kLeastSharpness || least < kLeastSharpnessEachWay)
    return "the picture is blurred all over";
  return std::nullopt;
}

}  // namespace rulenav
