#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "rulenav/core/hash.h"

namespace rulenav {

/// A stream of random numbers named by a seed and a purpose, so that no draw depends on the order
/// of work. The standard distributions are avoided: they differ between standard libraries.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose) : engine_(hash_of(purpose, seed)) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  bool chance(double probability) { return uniform() < probability; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class Range>
  auto pick(const Range& items) {
    return items[below(std::size(items))];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rulenav
