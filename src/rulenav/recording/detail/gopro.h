#pragma once

#include "rulenav/streets/pose_track.h"

namespace rulenav {

/// The fixes in one packet of GoPro's metadata (GPMF), spread evenly over the time that it covers.
/// It gives none from before the receiver had a lock, or from a part that is damaged.
std::vector<Fix> gopro_fixes(std::string_view packet, double start, double duration);

}  // namespace rulenav
