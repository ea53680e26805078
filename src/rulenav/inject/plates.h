#pragma once

#include <memory>

#include "rulenav/artwork/artwork.h"
#include "rulenav/artwork/cutout.h"
#include "rulenav/rules/sign.h"

namespace rulenav {

/// The two sides of a sign, ready to be drawn.
struct Plate {
  explicit Plate(const SignFace& artwork);

  SignFace face;
  Texture front;
  Texture back;  ///< Bare metal, with the front's outline.
  std::string fingerprint;
};

/// The plate of each posting. A sign keeps its plate when it is moved. Safe to share between
/// threads. The graph and the artwork must outlive it.
class Plates {
 public:
  Plates(const Graph& graph, const Artwork& artwork, std::uint64_t seed)
      : graph_(&graph), artwork_(&artwork), seed_(seed) {}

  std::shared_ptr<const Plate> of(const Sign& posting) const;

 private:
  const Graph* graph_;
  const Artwork* artwork_;
  std::uint64_t seed_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, std::size_t>, std::shared_ptr<const Plate>> kept_;
};

}  // namespace rulenav
