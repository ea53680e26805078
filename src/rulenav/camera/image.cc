#include "rulenav/camera/image.h"

#include <glib.h>
#include <cstring>
#include <memory>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "rulenav/camera/jpeg.h"
#include "rulenav/core/names.h"

namespace rulenav {
namespace {

/// OpenCV allocates the image between reading its header and decoding it, and has no other way to
/// set a limit for one call.
class LimitedAllocator final : public cv::MatAllocator {
 public:
  explicit LimitedAllocator(const Source& source) : source_(&source) {}

  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    check_dimensions(sizes[1], sizes[0], *source_);
    return usual().allocate(dimensions, sizes, type, data, step, flags, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return usual().allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override { usual().deallocate(data); }

 private:
  static const cv::MatAllocator& usual() { return *cv::Mat::getStdAllocator(); }

  const Source* source_;
};

cv::Mat decode(const EncodedImage& encoded, cv::ImreadModes mode) {
  const Source source{encoded.name};
  if (is_jpeg(encoded)) check_jpeg(encoded);
  // OpenCV has a higher limit of its own, which comes first and does not say the size.
  if (encoded.bytes.starts_with("\x89PNG") && encoded.bytes.size() >= 24) {
    const auto side = [&](std::size_t at) {
      std::uint32_t big_endian = 0;
      std::memcpy(&big_endian, &encoded.bytes[at], sizeof big_endian);
      return std::min(GUINT32_FROM_BE(big_endian), 1U << 31U);
    };
    check_dimensions(side(16), side(20), source);
  }
  LimitedAllocator allocator(source);
  cv::Mat image;
  image.allocator = &allocator;
  try {
    const cv::_InputArray bytes(reinterpret_cast<const std::uint8_t*>(encoded.bytes.data()),
                                static_cast<int>(encoded.bytes.size()));
    if (cv::imdecode(bytes, mode, &image).empty()) image.release();
  } catch (const cv::Exception& error) {
    if (error.func.contains("validateInputImageSize"))
      source.fail("it claims a size that is empty or over the limit", "Scale it, or save it again");
    image.release();
  }
  if (image.empty()) {
    source.fail("it is damaged, or is no JPEG, PNG, WebP, AVIF, TIFF, BMP or PPM",
                "Fetch it again, or convert it to one of those");
  }
  image.allocator = nullptr;
  return image;
}

}  // namespace

EncodedImage read_encoded_image(const fs::path& path) {
  return {path, read_bytes(path, kMaxImageBytes)};
}

bool is_image_name(const fs::path& path) {
  constexpr Names<11> kExtensions{".jpg",  ".jpeg", ".png", ".webp", ".avif", ".tif",
                                  ".tiff", ".bmp",  ".ppm", ".pgm",  ".pnm"};
  return std::ranges::contains(kExtensions, folded(path.extension().string()));
}

Image decode_image(const EncodedImage& encoded) { return decode(encoded, cv::IMREAD_COLOR); }

cv::Mat4b decode_image_with_alpha(const EncodedImage& encoded) {
  cv::Mat image = decode(encoded, cv::IMREAD_UNCHANGED);
  if (image.channels() == 4 && !is_jpeg(encoded)) {
    image.convertTo(image, CV_8U, image.depth() == CV_16U ? 1.0 / 257 : 1);
  } else {
    // Only this mode turns it upright.
    cv::cvtColor(decode_image(encoded), image, cv::COLOR_BGR2BGRA);
  }
  return image;
}

void check_dimensions(std::int64_t width, std::int64_t height, const Source& source) {
  if (std::max(width, height) <= kMaxImageSide && width * height <= kMaxImagePixels) return;
  source.fail(formatted("it claims {} by {} pixels, which is over the limit", width, height),
              formatted("Scale it to at most {} million pixels, and {} a side",
                        kMaxImagePixels / 1'000'000, kMaxImageSide));
}

std::string encode_png(const cv::Mat& image) {
  std::vector<std::uint8_t> bytes;
  if (!cv::imencode(".png", image, bytes)) throw std::runtime_error("cannot encode a PNG");
  return {bytes.begin(), bytes.end()};
}

void write_image(const fs::path& path, const cv::Mat& image) {
  const bool png = folded(path.extension().string()) == ".png";
  write_atomically(path, png ? encode_png(image) : encode_jpeg(image));
}

std::string data_url(const Image& image, int quality) {
  return jpeg_data_url(encode_jpeg(image, quality));
}

std::string jpeg_data_url(std::string_view jpeg) {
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
