#pragma once

#include <memory>
#include <mutex>

#include "rulenav/core/json.h"

namespace reproc {
class process;  // NOLINT(readability-identifier-naming)
}

namespace rulenav {

/// The Python package rulenav_ml, in a process of its own that starts at the first call. Its
/// interpreter is $RULENAV_PYTHON, or else that of the checkout's `ml` environment, which is
/// installed if need be. Safe to share between threads, whose calls take turns.
class Worker {
 public:
  /// Which of a checkout's environments it runs in.
  enum class Packages : std::uint8_t { kMl, kOcr, kBags };

  Worker();
  explicit Worker(Packages packages);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Calls "module.function". Paths must be absolute. If the task fails, the Error says that
  /// rulenav cannot do `what`, then why, and then the remedy.
  Json call(std::string_view task, const Json& arguments, std::string_view what,
            std::string_view remedy);

  /// For a program that is installed, and so has no checkout: the default interpreter, and the
  /// folder that holds rulenav_ml. Call it before any worker starts.
  static void use(const fs::path& python, const fs::path& packages);

  /// Frees its memory. A later call starts it again.
  void stop();

 private:
  void start();
  std::string exchange(const std::string& request);

  Packages packages_ = Packages::kMl;
  std::mutex mutex_;
  std::unique_ptr<reproc::process> process_;
};

}  // namespace rulenav
