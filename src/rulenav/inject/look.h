#pragma once

#include "rulenav/imaging/image.h"

namespace rulenav {

/// How a camera recorded one part of a picture.
struct Look {
  cv::Vec3f black;   ///< What black paint would come out as, from 0 to 255.
  cv::Vec3f white;   ///< And white: the exposure and the colour cast.
  double blur = 0;   ///< Gaussian sigma in pixels, beyond that of the pixels' own size.
  double noise = 0;  ///< Standard deviation in levels.
};

/// From the things round about the place where a sign is to stand.
Look look_of(const Image& surroundings);

}  // namespace rulenav
