#pragma once

#include <cstdint>

#include "rulenav/core/names.h"
#include "rulenav/core/random.h"
#include "rulenav/rules/sighting.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

enum class SightKind : std::uint8_t { kOracle };
constexpr Names<1> names_of(SightKind) { return {"oracle"}; }

/// Where the camera stands. The simulator knows this; the shield never does.
struct Viewpoint {
  NodeId node;
  LinkId arrival;  ///< None at the start.
};

/// Reads the signs of a place. One sight serves all threads.
class Sight {
 public:
  virtual ~Sight() = default;

  /// Exits are numbered as the graph lists them. `random` is the episode's own.
  virtual Sighting look(const Viewpoint& viewpoint, Random& random) const = 0;
};

}  // namespace rulenav
