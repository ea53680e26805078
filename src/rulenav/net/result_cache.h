#pragma once

#include <array>
#include <mutex>

#include "rulenav/camera/image.h"
#include "rulenav/core/json.h"

namespace rulenav {

struct TimedResult {
  Json value;
  double seconds = 0;  ///< What it took when it was computed.
};

/// Models' results on disk, a file each. Safe to share between threads and processes.
class ResultCache {
 public:
  /// With no folder it keeps nothing.
  explicit ResultCache(fs::path folder = {}) : folder_(std::move(folder)) {}

  /// `key` is a fingerprint of all that the result depends on. A damaged entry is computed again.
  /// Nothing is kept if `compute` throws. It must start no parallel loop.
  TimedResult get(const std::string& key, const std::function<Json()>& compute) const;

 private:
  fs::path folder_;
  /// Episodes that reach one place together compute its results once.
  mutable std::array<std::mutex, 1024> locks_;
};

/// Of its size and pixels.
std::string fingerprint_of(const Image& image);

}  // namespace rulenav
