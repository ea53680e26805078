#pragma once

#include "rulenav/detection/view_memory.h"

namespace rulenav {

/// Readings of views on disk, for other runs and processes. It holds at most 512 MiB, and drops the
/// oldest. A record that is damaged or cannot be written costs only the time to read the view
/// again. Safe to share between threads and processes. The catalogue must outlive it.
class ViewStore {
 public:
  static constexpr std::size_t kFiles = 2048;
  static constexpr std::size_t kLargestFile = 256 << 10;

  ViewStore(fs::path folder, const Catalogue& catalogue);

  /// As ViewMemory::get.
  ViewReading get(const std::string& key, const std::function<ViewReading()>& read) const;

 private:
  fs::path folder_;
  const Catalogue* catalogue_;
  std::string version_;  ///< Of the catalogue, and of the code that draws and reads views.
  mutable std::mutex mutex_;
};

}  // namespace rulenav
