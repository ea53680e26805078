#include "rulenav/imaging/png.h"

#include <png.h>
#include <memory>

namespace rulenav {

cv::Mat4b decode_png(const EncodedImage& encoded) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  const Source source{encoded.name};
  const auto check = [&](int succeeded) {
    if (succeeded != 0) return;
    source.fail(std::string("it is a damaged PNG: ") + png.message, "Fetch or save it again");
  };
  check(png_image_begin_read_from_memory(&png, encoded.bytes.data(), encoded.bytes.size()));
  check_dimensions(png.width, png.height, source);
  png.format = PNG_FORMAT_BGRA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  cv::Mat4b image(static_cast<int>(png.height), static_cast<int>(png.width));
  check(png_image_finish_read(&png, nullptr, image.data, 0, nullptr));
  return image;
}

std::string encode_png(const cv::Mat& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.cols),
                .height = static_cast<png_uint_32>(image.rows),
                .format = PNG_FORMAT_GRAY,
                .flags = PNG_IMAGE_FLAG_FAST};
  if (image.channels() > 1) png.format = image.channels() == 3 ? PNG_FORMAT_BGR : PNG_FORMAT_BGRA;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.data,
                                static_cast<png_int_32>(image.step1()), nullptr) == 0) {
    throw std::runtime_error(png.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace rulenav
