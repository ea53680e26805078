#include "rulenav/artwork/sign_face.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "rulenav/artwork/sign_drawing.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

constexpr int kPagePixels = 512;
constexpr int kFacePixels = 256;
constexpr std::uintmax_t kMaxSvgBytes = std::uintmax_t{8} << 20U;

cv::Mat1b alpha_of(const cv::Mat4b& image) {
  cv::Mat1b alpha;
  cv::extractChannel(image, alpha, 3);
  return alpha;
}

cv::Mat4b trimmed(const cv::Mat4b& image) {
  return image(cv::boundingRect(alpha_of(image) > 32)).clone();
}

cv::Mat resized(const cv::Mat& image, cv::Size size) {
  cv::Mat result;
  cv::resize(image, result, size, 0, 0, size.width < image.cols ? cv::INTER_AREA : cv::INTER_CUBIC);
  return result;
}

/// Icons often leave their white parts clear.
void whiten_holes(cv::Mat4b& image) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(alpha_of(image) > 128, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  Mask inside(image.size(), 0);
  cv::drawContours(inside, outlines, -1, 255, cv::FILLED);
  image.forEach([&](cv::Vec4b& pixel, const int* at) {
    if (inside(at[0], at[1]) == 0) return;
    const double opacity = pixel[3] / 255.0;
    pixel = opacity * cv::Vec4d(pixel) + (1 - opacity) * cv::Vec4d::all(247);
    pixel[3] = 255;
  });
}

/// Crops come with margins of any width. This is the part that looks most like the drawing.
cv::Rect2d find_sign(const Image& crop, const SignFace& like) {
  constexpr int kSide = 48;
  const Image small = resized(crop, {kSide, kSide});
  Image drawing;
  cv::cvtColor(like.image, drawing, cv::COLOR_BGRA2BGR);
  cv::Rect best(0, 0, kSide, kSide);
  double best_match = 0.3;
  for (int side = kSide; side >= kSide * 5 / 8; --side) {
    cv::Mat1f matches;
    cv::matchTemplate(small, resized(drawing, {side, side}), matches, cv::TM_CCOEFF_NORMED,
                      resized(alpha_of(like.image), {side, side}) > 128);
    cv::patchNaNs(matches);
    double match = 0;
    cv::Point corner;
    cv::minMaxLoc(matches, nullptr, &match, nullptr, &corner);
    if (match > best_match && match <= 1) {
      best_match = match;
      best = {corner, cv::Size(side, side)};
    }
  }
  return {1.0 * best.x / kSide, 1.0 * best.y / kSide, 1.0 * best.width / kSide,
          1.0 * best.height / kSide};
}

/// The compositor lights a sign anew, so the light in which it was photographed must go.
void stretch_levels(Image& image, const Mask& sign) {
  std::vector<uchar> values;
  for (auto pixel = image.begin(); pixel != image.end(); ++pixel) {
    if (sign(pixel.pos()) > 128) values.insert(values.end(), (*pixel).val, (*pixel).val + 3);
  }
  std::ranges::sort(values);
  const double low = values[values.size() / 50];
  const double high = values[values.size() - 1 - values.size() / 50];
  const double gain = 225 / std::max(high - low, 16.0);
  image.convertTo(image, -1, gain, 20 - gain * low);
}

SignFace cut_from_photograph(const cv::Mat4b& photograph, const SignFace& like) {
  Image crop;
  cv::cvtColor(photograph, crop, cv::COLOR_BGRA2BGR);
  crop = resized(crop, {kFacePixels, kFacePixels});
  const cv::Rect2d share = find_sign(crop, like);
  const cv::Rect area(share.tl() * kFacePixels, share.br() * kFacePixels);
  Image sign = resized(crop(area), like.image.size());
  stretch_levels(sign, alpha_of(like.image));
  SignFace face{.metres = like.metres};
  cv::merge(std::vector<cv::Mat>{sign, alpha_of(like.image)}, face.image);
  return face;
}

}  // namespace

std::optional<SignFace> drawn_face(std::string_view design) {
  const std::optional<std::string> svg = sign_svg(design);
  if (!svg) return std::nullopt;
  const cv::Mat4b image = trimmed(rasterise_svg({std::string(design), *svg}, kPagePixels));
  return SignFace{image, cv::Size2d(image.size()) * (kSignPageMetres / kPagePixels)};
}

SignFace read_face(const fs::path& file, const std::optional<SignFace>& like) {
  const bool is_svg = folded(file.extension().string()) == ".svg";
  cv::Mat4b image = is_svg ? rasterise_svg({file, read_bytes(file, kMaxSvgBytes)}, kPagePixels)
                           : decode_image_with_alpha(read_encoded_image(file));
  if (!is_svg && like && !cv::hasNonZero(alpha_of(image) < 128))
    return cut_from_photograph(image, *like);
  whiten_holes(image);
  image = trimmed(image);
  if (std::min(image.cols, image.rows) < 8) {
    Source{file}.fail("it shows next to nothing", "Mend or remove it");
  }
  // The area of a 0.65 m square, but never so narrow that it cannot be read from the road.
  const double aspect = 1.0 * image.cols / image.rows;
  const double width = std::clamp(0.65 * std::sqrt(aspect), 0.55, 1.2);
  const cv::Size2d metres(width, std::min(width / aspect, 1.6));
  const cv::Size pixels(metres * (kFacePixels / std::max(metres.width, metres.height)));
  return {resized(image, {pixels.width, std::max(pixels.height, 8)}), metres};
}

}  // namespace rulenav
