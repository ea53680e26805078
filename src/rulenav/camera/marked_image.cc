#include "rulenav/camera/marked_image.h"

#include <opencv2/core.hpp>

#include "rulenav/camera/jpeg.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

using namespace std::string_view_literals;

/// The marks of earlier releases, which hold no checksum. Each is whole, with its length.
constexpr auto kPlainJpegMark = "\xFF\xFE\x00\x09rulenav"sv;
constexpr auto kPlainPngMark = "\0\0\0\x10tEXtSoftware\0rulenav\x42\xE5\x11\xD6"sv;

bool is_png(std::string_view encoded) { return encoded.starts_with("\x89PNG"); }

/// After the first segment or chunk, which must stay the first.
std::size_t place_of_mark(std::string_view encoded) {
  constexpr std::size_t kPngHeaderBytes = 33;
  if (is_png(encoded)) return kPngHeaderBytes;
  const auto byte = [&](std::size_t at) -> std::size_t {
    return at < encoded.size() ? static_cast<std::uint8_t>(encoded[at]) : 0;
  };
  return 4 + 256 * byte(4) + byte(5);
}

/// The four bytes that end a chunk, by section 5.5 of the PNG specification.
std::string png_crc(std::string_view chunk) {
  constexpr std::uint32_t kPolynomial = 0xEDB88320;
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : chunk) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * kPolynomial);
  }
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(~crc >> shift);
  return bytes;
}

/// A comment with the checksum of the unmarked file. Each format's is always of one length.
std::string mark_for(std::string_view unmarked) {
  const std::string text = "rulenav " + fingerprint_of({unmarked});
  if (!is_png(unmarked)) return std::string("\xFF\xFE\x00\x1A"sv) + text;
  const std::string chunk = std::string("tEXtSoftware\0"sv) + text;
  return std::string("\0\0\0\x21"sv) + chunk + png_crc(chunk);
}

bool bears_mark(std::string encoded) {
  const std::size_t place = std::min(place_of_mark(encoded), encoded.size());
  const std::string_view rest = std::string_view(encoded).substr(place);
  if (rest.starts_with(kPlainJpegMark) || rest.starts_with(kPlainPngMark)) return true;
  const std::size_t length = mark_for(std::string_view(encoded).substr(0, place)).size();
  const std::string mark(rest.substr(0, length));
  return mark == mark_for(encoded.erase(place, length));
}

bool has_pixels_of(const fs::path& file, const EncodedImage& encoded) {
  const Image stored = decode_image(read_encoded_image(file));
  const Image fresh = decode_image(encoded);
  return stored.size() == fresh.size() && cv::norm(stored, fresh, cv::NORM_INF) == 0;
}

}  // namespace

std::string marked(std::string encoded) {
  return encoded.insert(place_of_mark(encoded), mark_for(encoded));
}

bool is_marked(const fs::path& file) {
  return fs::is_regular_file(file) && fs::file_size(file) <= kMaxImageBytes &&
         bears_mark(read_bytes(file, kMaxImageBytes));
}

bool is_damaged_image(const fs::path& file) {
  try {
    return decode_image(read_encoded_image(file)).empty();
  } catch (const Error&) {
    return true;
  }
}

bool is_jpeg_or_png_name(const fs::path& path) {
  const std::string extension = folded(path.extension().string());
  return extension == ".jpg" || extension == ".jpeg" || extension == ".png";
}

void write_marked_image(const fs::path& path, const cv::Mat& image) {
  const bool png = folded(path.extension().string()) == ".png";
  const EncodedImage encoded{path, png ? encode_png(image) : encode_jpeg(image)};
  refuse_stranger(path, [&](std::string_view /*start*/) {
    try {
      return is_marked(path) || has_pixels_of(path, encoded);
    } catch (const Error&) {
      return false;
    }
  });
  write_atomically(path, marked(encoded.bytes));
}

}  // namespace rulenav
