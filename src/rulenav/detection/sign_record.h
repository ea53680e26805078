#pragma once

#include "rulenav/detection/sign_reader.h"

namespace rulenav {

enum class Precision : std::uint8_t { kExact, kRounded };

/// Signs as the caches of readings keep them.
Json record_of(std::span<const SignReading> signs, Precision precision);
std::vector<SignReading> signs_from(const Json& record, const Catalogue& catalogue);

}  // namespace rulenav
