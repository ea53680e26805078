#include "rulenav/vlm/visual_prompt.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/detection/sign_pictures.h"

namespace rulenav {
namespace {

constexpr int kMicroSide = 384;
constexpr double kMacroSide = 768;

}  // namespace

Image micro_view(const Image& picture, const cv::Rect2d& box) {
  const Image crop = crop_round(picture, box);
  Image magnified;
  cv::resize(crop, magnified, {kMicroSide, kMicroSide}, 0, 0,
             crop.cols > kMicroSide ? cv::INTER_AREA : cv::INTER_CUBIC);
  return magnified;
}

Image plain_view(const Image& picture) {
  const double scale = std::min(kMacroSide / std::max(picture.cols, picture.rows), 1.0);
  Image view;
  cv::resize(picture, view, {cvCeil(scale * picture.cols), cvCeil(scale * picture.rows)}, 0, 0,
             cv::INTER_AREA);
  return view;
}

Image macro_view(const Image& picture, const cv::Rect2d& subject,
                 std::span<const SignReading> all) {
  Image view = plain_view(picture);
  const double scale = 1.0 * view.cols / picture.cols;
  for (const SignReading& sign : all) outline(view, sign.box, scale, {0, 220, 255}, 2);
  outline(view, subject, scale, {0, 0, 255}, 2);
  return view;
}

}  // namespace rulenav
