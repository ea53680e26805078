#pragma once

#include "rulenav/detection/sign_reader.h"

namespace rulenav {

/// A square about the box with a little of its surroundings, at the picture's own scale. A box that
/// is the whole picture gives that.
Image crop_round(const Image& picture, const cv::Rect2d& box);

/// Draws just outside the box, so that it hides nothing of the sign.
void outline(Image& picture, const cv::Rect2d& box, double scale, const cv::Scalar& colour,
             int thickness);

/// The picture with each sign's box, name and confidence, for people.
Image annotated(const Image& picture, std::span<const SignReading> signs);

}  // namespace rulenav
