#pragma once

#include "rulenav/imaging/pictures.h"
#include "rulenav/perception/sign_watch.h"
#include "rulenav/sight/sight.h"

namespace rulenav {

/// The paper's 120 degrees, over the band in which signs stand.
inline const Camera kSignCamera{.size = {1280, 512}};

/// Takes a robot's pictures in the simulator, along each exit and straight ahead, and gives a
/// SignWatch those and nothing else. The graph and the pictures must outlive it.
class CameraSight : public Sight {
 public:
  /// Changes whenever a node's pictures do. With one, views are read once, and can be reported.
  using Fingerprint = std::function<std::string(NodeId)>;

  CameraSight(const Graph& graph, const Pictures& pictures, Eyes eyes, Fingerprint fingerprint = {})
      : graph_(&graph),
        pictures_(&pictures),
        eyes_(std::move(eyes)),
        fingerprint_(std::move(fingerprint)) {}

  std::unique_ptr<Lookout> lookout() const override;

 private:
  const Graph* graph_;
  const Pictures* pictures_;
  Eyes eyes_;
  Fingerprint fingerprint_;
};

}  // namespace rulenav
