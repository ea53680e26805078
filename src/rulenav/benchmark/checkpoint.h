#pragma once

#include <chrono>
#include <vector>

#include "rulenav/core/files.h"

namespace rulenav {

/// A sum over many passes, part of the way through.
struct PartialSum {
  std::size_t passes = 0;
  std::vector<double> values;
};

/// Keeps a partial sum on disk now and then, so that a killed job resumes. It only saves time: a
/// file that cannot be read or written costs a warning.
class Checkpoint {
 public:
  /// The name of `file` must identify the job. If it is empty, nothing is kept.
  Checkpoint(fs::path file, std::chrono::seconds interval)
      : file_(std::move(file)), interval_(interval) {}

  /// What was saved, or `size` zeros.
  PartialSum load(std::size_t size) const;
  void save_if_due(const PartialSum& sum);
  void discard() const;

 private:
  fs::path file_;
  std::chrono::seconds interval_;
  std::chrono::steady_clock::time_point saved_ = std::chrono::steady_clock::now();
};

}  // namespace rulenav
