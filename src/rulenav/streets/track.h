#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rulenav/streets/geo.h"
#include "rulenav/streets/linking.h"

namespace rulenav {

/// The direction of travel at each place of a track: from the last place before it to the first
/// after it that are at least `min_spacing` away. A gap of over `max_link` breaks the track, and a
/// place that is then alone has none.
std::vector<std::optional<Heading>> headings_along(std::span<const LatLng> track,
                                                   const LinkingOptions& options = {});

}  // namespace rulenav
