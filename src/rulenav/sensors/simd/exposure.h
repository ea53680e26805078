#pragma once

#include "rulenav/camera/image.h"
#include "rulenav/core/random.h"

namespace rulenav {

/// How a camera's sensor takes one picture of a source.
struct Exposure {
  /// Of the table from which the noise is taken.
  static constexpr float kUnitOfNormals = 4096;

  cv::Size size;
  /// Between the centres of pixels. It must take rows to rows, as a pitch does.
  cv::Matx33d source_from_picture;
  std::vector<float> blur;  ///< As `gaussian_weights` gives them.
  float gain;
  float noise;  ///< A standard deviation, in levels.
  Random grain;
};

/// Warps, blurs, brightens and adds noise in one pass. The source's edges go on beyond it.
Image expose(const Image& source, Exposure exposure);

}  // namespace rulenav
