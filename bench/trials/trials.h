// The parts of the benchmark that need the library rather than the program. `rulenav_trials NAME
// WORD...` prints the JSON that the trial of that name makes of the words.

#pragma once

#include <chrono>

#include "rulenav/core/json.h"

namespace rulenav::trials {

using Words = std::span<const std::string>;
using Trial = Json(Words words);

Trial agreement, scores, corners, detours, drive, examples, explore, freeze, ladder, mapper,
    mixture, post, rates, road, routes, sheet, steps, tangles, views;

/// Repeats `round`, which returns how much it did, for two seconds.
double per_second(const std::function<std::size_t()>& round);

}  // namespace rulenav::trials
