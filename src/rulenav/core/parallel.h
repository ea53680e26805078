#pragma once

#include <cstddef>
#include <functional>

namespace rulenav {

/// Told how far a long job is. It may be called from several threads at once.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Calls `work` for 0 to count - 1 on all cores. The first exception ends the loop and is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  const Progress& progress = {});

/// Runs `job` with its parallel loops on `threads` threads; 0 means one a core.
void with_threads(int threads, const std::function<void()>& job);

}  // namespace rulenav
