#pragma once

#include "rulenav/recording/watch.h"

namespace rulenav {

/// Whether it names standard input, a named pipe or a camera's device.
bool is_live(const fs::path& source);

/// Follows a live source until it ends, and tells each change of what is forbidden ahead. It reads
/// only the newest frame, so it never falls behind. With `options.out` it keeps that folder too.
WatchSummary watch_live(const WatchOptions& options, const SignReader& reader,
                        const std::function<void(const Json&)>& tell);

}  // namespace rulenav
