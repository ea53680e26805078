// Pictures that rulenav leaves among the user's files bear its name and their own checksum, as a
// JPEG comment or a PNG's "Software", so that it never replaces another or one that was edited.

#pragma once

#include "rulenav/camera/image.h"

namespace rulenav {

/// Of a JPEG or PNG.
std::string marked(std::string encoded);
/// False once the picture has been changed.
bool is_marked(const fs::path& file);

/// Whether it is no whole picture, as when a copy was cut short.
bool is_damaged_image(const fs::path& file);

/// Whether `write_image` can write a file of this name.
bool is_jpeg_or_png_name(const fs::path& path);

/// As `write_image`. It replaces only a marked picture, or one with the same pixels.
void write_marked_image(const fs::path& path, const cv::Mat& image);

}  // namespace rulenav
