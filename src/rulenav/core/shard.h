#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rulenav {

/// One of `count` machines' share of a job: every count-th item.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  /// From "i/n", where i counts from 0.
  static Shard parse(std::string_view text);

  bool holds(std::size_t item) const { return item % count == index; }
  std::string text() const;
};

}  // namespace rulenav
