#pragma once

#include <span>
#include <vector>

#include "rulenav/camera/image.h"

namespace rulenav {

/// The columns of a street picture in which something without detail, such as a thumb, fills the
/// height at which signs stand. What lies behind one of the `signs` is no cover, and in a close-up
/// of one the sky may reach all the way down.
std::vector<cv::Range> covered_columns(const Image& picture, std::span<const cv::Rect2d> signs);

}  // namespace rulenav
