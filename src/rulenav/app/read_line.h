// What `rulenav read` prints of a picture.

#pragma once

#include "rulenav/mapping/photo_reading.h"

namespace rulenav {

/// `action` is the one that was asked about.
Json to_json(const PhotoReading& reading, std::optional<Manoeuvre> action, Traveller traveller);
Json verdict_json(Manoeuvre action, const Ruling& ruling, std::optional<Manoeuvre> instead);

}  // namespace rulenav
