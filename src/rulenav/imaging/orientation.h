#pragma once

#include "rulenav/imaging/image.h"

namespace rulenav {

/// Decodes a photograph, and turns or mirrors it as its EXIF data says, as a viewer would.
Image decode_upright(const EncodedImage& encoded);

}  // namespace rulenav
