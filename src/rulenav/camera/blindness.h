#pragma once

#include <optional>
#include <string>

#include "rulenav/camera/image.h"

namespace rulenav {

/// Why a sign could have been there without showing: the picture is tiny, of one tone, only noise,
/// or blurred all over. Nothing for a usable one, however dark. `sign_pixels` is the size of a sign
/// that it is known to show: a close-up needs detail only at the scale of its sign.
std::optional<std::string> why_blind(const Image& picture, double sign_pixels = 0);

}  // namespace rulenav
