#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "rulenav/core/error.h"
#include "rulenav/core/files.h"

namespace rulenav {

/// Colour images are BGR or BGRA, as everywhere in OpenCV.
using Image = cv::Mat3b;
/// 255 inside and 0 outside.
using Mask = cv::Mat1b;

/// Street View's largest panoramas are 16384 by 8192.
inline constexpr int kMaxImageSide = 32768;
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{16384} * 8192;
inline constexpr std::uintmax_t kMaxImageBytes = std::uintmax_t{512} << 20U;

/// An image file's bytes, and the name by which errors refer to them.
struct EncodedImage {
  std::string name;
  std::string bytes;
};

EncodedImage read_encoded_image(const fs::path& path);

/// Whether the name ends like that of a format that is read, in any letter case.
bool is_image_name(const fs::path& path);

/// Turns or mirrors the image as its EXIF data says, as a viewer would. Refuses a damaged one, and
/// one whose header is over the limits before it decodes a pixel.
Image decode_image(const EncodedImage& encoded);
cv::Mat4b decode_image_with_alpha(const EncodedImage& encoded);

/// For decoders to call once they have the header.
void check_dimensions(std::int64_t width, std::int64_t height, const Source& source);

/// Of 8-bit grey, BGR or BGRA.
std::string encode_png(const cv::Mat& image);

/// Writes PNG if the name says so, and otherwise JPEG.
void write_image(const fs::path& path, const cv::Mat& image);

/// The image as a JPEG within a `data:` address, for a page.
std::string data_url(const Image& image, int quality = 82);
std::string jpeg_data_url(std::string_view jpeg);

/// A copy of `area`, which may reach over any edge. Columns wrap round; rows repeat the last.
cv::Mat cut_wrapping(const cv::Mat& image, cv::Rect area);

inline int wrapped(int column, int width) { return ((column % width) + width) % width; }

}  // namespace rulenav
