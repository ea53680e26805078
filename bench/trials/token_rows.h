#pragma once

#include <ranges>

#include "rulenav/core/files.h"

namespace rulenav::trials {

inline constexpr std::uintmax_t kLargestWeights = 100'000'000;

/// Examples for a Transformer, as training/rulenav_shield/examples.py reads them.
class TokenRows {
 public:
  /// There is a token of each of the three kinds, and a label for each token that is scored.
  void add(std::span<const std::vector<float>, 3> kinds, std::span<const std::size_t, 3> counts,
           std::span<const float> labels) {
    constexpr float kFixedPoint = 4096;
    for (const auto& [features, count] : std::views::zip(kinds, counts)) {
      numbers_.push_back(static_cast<std::int16_t>(count));
      numbers_.push_back(static_cast<std::int16_t>(features.size() / count));
    }
    numbers_.push_back(static_cast<std::int16_t>(labels.size()));
    const auto add_all = [&](std::span<const float> values) {
      for (const float value : values)
        numbers_.push_back(static_cast<std::int16_t>(std::lround(kFixedPoint * value)));
    };
    add_all(labels);
    std::ranges::for_each(kinds, add_all);
  }

  static void write(std::span<const TokenRows> parts, const fs::path& file) {
    std::string bytes;
    for (const TokenRows& part : parts) {
      bytes.append(reinterpret_cast<const char*>(part.numbers_.data()),
                   sizeof(std::int16_t) * part.numbers_.size());
    }
    write_atomically(file, bytes);
  }

 private:
  std::vector<std::int16_t> numbers_;
};

}  // namespace rulenav::trials
