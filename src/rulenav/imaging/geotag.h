#pragma once

#include <optional>

#include "rulenav/imaging/image.h"
#include "rulenav/streets/geo.h"

namespace rulenav {

/// What a JPEG's EXIF and XMP say of where it was taken.
struct Geotag {
  cv::Size size;
  std::optional<LatLng> location;
  std::optional<Heading> heading;  ///< Of the picture's centre.
  bool magnetic = false;           ///< The heading is from magnetic north.
};

/// Decodes no pixel. EXIF's position and the Photo Sphere XMP's heading come first.
Geotag read_geotag(const EncodedImage& jpeg);

}  // namespace rulenav
