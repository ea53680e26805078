#pragma once

#include <span>

#include "rulenav/detection/sign_reader.h"

namespace rulenav {

/// The paper's micro view: the crop round the box, magnified.
Image micro_view(const Image& picture, const cv::Rect2d& box);

/// The picture, no larger than a VLM needs.
Image plain_view(const Image& picture);

/// The paper's macro view: the plain one, with the `subject` boxed in red and other signs in
/// yellow.
Image macro_view(const Image& picture, const cv::Rect2d& subject, std::span<const SignReading> all);

}  // namespace rulenav
