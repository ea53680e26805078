#pragma once

#include <map>

#include "rulenav/shield/detail/detour_target.h"

namespace rulenav::exploring {

/// The first step of the cheapest way to the target, by known streets and guessed ones. Its exit
/// is numbered as in the memory. `departures` counts how often the detour has taken each exit.
DetourStep first_step(const StreetMemory& memory, const DetourTarget& target, double step,
                      const std::map<StreetMemory::Stance, int>& departures);

}  // namespace rulenav::exploring
