#pragma once

#include <chrono>

namespace rulenav {

/// Repeats `round`, which returns how much it did, for two seconds.
template <class Round>
double per_second(const Round& round) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  std::chrono::duration<double> elapsed{};
  std::size_t done = 0;
  for (; elapsed.count() < 2; elapsed = Clock::now() - start) done += round();
  return static_cast<double>(done) / elapsed.count();
}

}  // namespace rulenav
