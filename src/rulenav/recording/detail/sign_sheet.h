#pragma once

#include "rulenav/recording/detail/findings.h"

namespace rulenav {

/// Enough of a frame to show one of its signs later.
struct SheetView {
  Image scene;  ///< Shared by the frame's signs.
  cv::Rect box;
  Image close_up;
};

/// By sign.
std::vector<std::shared_ptr<const SheetView>> sheet_views_of(const Image& frame,
                                                             std::span<const SignReading> signs);

/// The scene with the sign boxed, and its close-up with any plate, as a JPEG.
std::string picture_of(const SheetView& view);

/// The first of them, side by side with their captions.
Image sign_sheet(std::span<const Finding> signs, Traveller traveller);

}  // namespace rulenav
