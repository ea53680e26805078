#pragma once

#include "rulenav/core/random.h"
#include "rulenav/panoramas/pictures.h"
#include "rulenav/sensors/conditions.h"

namespace rulenav {

/// Turns a picture by day into one under that sky. The pixels must be its own.
void apply_sky(Picture& picture, Sky sky, double eye_height);

/// The same for the colours of a sign. At night its face throws the headlamps back.
void apply_sky_to_sign(cv::Mat3f& colours, Sky sky, double metres, bool shows_front);

/// What happens in and on the camera: glare or raindrops with blur, a small pitch, exposure and
/// noise. `camera` is none for a panorama.
Image through_the_lens(Image pixels, const std::optional<Camera>& camera, Sky sky, Random& random);

}  // namespace rulenav
