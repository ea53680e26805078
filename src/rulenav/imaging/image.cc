#include "rulenav/imaging/image.h"

#include <glib.h>
#include <format>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "rulenav/core/text.h"
#include "rulenav/imaging/jpeg.h"
#include "rulenav/imaging/png.h"

namespace rulenav {
namespace {

bool is_png(const EncodedImage& encoded) { return encoded.bytes.starts_with("\x89PNG"); }

}  // namespace

EncodedImage read_encoded_image(const fs::path& path) {
  return {path, read_bytes(path, kMaxImageBytes)};
}

bool is_image_name(const fs::path& path) {
  const std::string extension = folded(path.extension().string());
  return extension == ".jpg" || extension == ".jpeg" || extension == ".png";
}

Image decode_image(const EncodedImage& encoded) {
  if (!is_png(encoded)) return decode_jpeg(encoded);
  Image image;
  cv::cvtColor(decode_png(encoded), image, cv::COLOR_BGRA2BGR);
  return image;
}

cv::Mat4b decode_image_with_alpha(const EncodedImage& encoded) {
  if (is_png(encoded)) return decode_png(encoded);
  cv::Mat4b image;
  cv::cvtColor(decode_jpeg(encoded), image, cv::COLOR_BGR2BGRA);
  return image;
}

void check_dimensions(std::int64_t width, std::int64_t height, const Source& source) {
  if (std::max(width, height) <= kMaxImageSide && width * height <= kMaxImagePixels) return;
  source.fail(std::format("it claims {} by {} pixels, which is over the limit", width, height),
              std::format("Scale it to at most {} million pixels, and {} a side",
                          kMaxImagePixels / 1'000'000, kMaxImageSide));
}

void write_image(const fs::path& path, const cv::Mat& image) {
  const bool png = folded(path.extension().string()) == ".png";
  write_atomically(path, png ? encode_png(image) : encode_jpeg(image));
}

std::string data_url(const Image& image, int quality) {
  const std::string jpeg = encode_jpeg(image, quality);
  const std::unique_ptr<char, decltype(&g_free)> base64(
      g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size()), g_free);
  return std::string("data:image/jpeg;base64,") + base64.get();
}

cv::Mat cut_wrapping(const cv::Mat& image, cv::Rect area) {
  cv::Mat cut(area.size(), image.type());
  for (int y = 0; y < area.height; ++y) {
    const int row = std::clamp(area.y + y, 0, image.rows - 1);
    for (int x = 0; x < area.width;) {
      const int column = wrapped(area.x + x, image.cols);
      const int run = std::min(area.width - x, image.cols - column);
      std::copy_n(image.ptr(row, column), run * image.elemSize(), cut.ptr(y, x));
      x += run;
    }
  }
  return cut;
}

}  // namespace rulenav
