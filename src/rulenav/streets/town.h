#pragma once

#include <cstdint>

#include "rulenav/streets/graph.h"

namespace rulenav {

struct TownOptions {
  int blocks = 14;  ///< Along each side, 1 to 400.
  std::uint64_t seed = 0;
};

/// A connected town with nodes about 10 m apart: a warped grid of uneven blocks, with merged
/// blocks, diagonals, bends and dead ends. It has about 19 nodes a block.
Graph generate_town(const TownOptions& options = {});

}  // namespace rulenav
