#pragma once

#include "rulenav/shield/detail/detour_target.h"

namespace rulenav::exploring {

/// The first step of the cheapest way to the target, by known streets and guessed ones. Its exit
/// is numbered as in the memory.
DetourStep first_step(const StreetMemory& memory, const DetourTarget& target, double step);

}  // namespace rulenav::exploring
