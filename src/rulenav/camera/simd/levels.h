// Quicker forms of what OpenCV and the standard library offer, for what is done to every frame.

#pragma once

#include <span>

#include "rulenav/camera/image.h"

namespace rulenav {

/// With each level replaced by its entry in the table. The last row and column repeat, to fill
/// `size`.
Image toned(const Image& picture, std::span<const std::uint8_t, 256> table, cv::Size size);

/// The mean of each square of pixels. Those beyond the last whole square are left out.
Image binned(const Image& picture, int side);

/// The largest, if so many larger ones are left out. They must be few, and none is negative.
float largest_but(std::span<const float> values, std::size_t count);

}  // namespace rulenav
