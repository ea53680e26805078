#pragma once

#include <bitset>
#include <cstddef>

namespace rulenav {

inline constexpr std::size_t kMaxExits = 64;

/// A way out of one place: its position in that place's list of links or directions.
using ExitIndex = std::size_t;
using ExitSet = std::bitset<kMaxExits>;

}  // namespace rulenav
