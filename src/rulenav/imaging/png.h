#pragma once

#include "rulenav/imaging/image.h"

namespace rulenav {

cv::Mat4b decode_png(const EncodedImage& encoded);

/// Of 8-bit grey, BGR or BGRA.
std::string encode_png(const cv::Mat& image);

}  // namespace rulenav
