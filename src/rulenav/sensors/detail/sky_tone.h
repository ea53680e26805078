#pragma once

#include "rulenav/panoramas/pictures.h"
#include "rulenav/sensors/conditions.h"

namespace rulenav {

/// Turns a picture by day into one under that sky. The pixels must be its own.
void apply_sky(Picture& picture, Sky sky, double eye_height);

/// The same for the colours of a sign. At night its face throws the headlamps back.
void apply_sky_to_sign(cv::Mat3f& colours, Sky sky, double metres, bool shows_front);

}  // namespace rulenav
