#pragma once

#include <functional>

#include "rulenav/camera/image.h"
#include "rulenav/camera/lens.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

inline constexpr double kMetresPerDepthStep = 0.25;

struct Picture {
  Image pixels;  ///< May be shared with a cache: clone before changing.
  Lens lens;
  /// How far off, along the ground, the upright thing in each pixel stands, in steps of
  /// kMetresPerDepthStep; 255 for none or farther. Empty for a photograph.
  cv::Mat1b depth;
};

/// The simulated camera has this many times the pixels of its views, each way.
inline constexpr int kFullDetail = 3;

/// Gives an area of one view with a whole multiple of its pixels, up to kFullDetail. The area may
/// reach beyond the view.
using Windows = std::function<Picture(const cv::Rect& area)>;

/// What is to be seen from the nodes of a graph. Safe to share between threads.
class Pictures {
 public:
  virtual ~Pictures() = default;

  /// Its centre column faces the node's yaw. Throws an Error that names a missing or damaged one.
  virtual Picture panorama(NodeId node) const = 0;
  /// What a camera with no pitch sees.
  virtual Picture level_view(NodeId node, const Camera& camera) const;
  Image view(NodeId node, const Camera& camera) const;
  /// Into that level view. These pictures must outlive them.
  virtual Windows windows(NodeId node, const Camera& camera) const;
};

/// Pictures into which signs can be put.
class Backdrop : public Pictures {
 public:
  /// The panorama, black but for `degrees` about a heading. Nothing unless that is cheaper to get.
  virtual std::optional<Picture> sector(NodeId /*node*/, Heading /*towards*/,
                                        double /*degrees*/) const {
    return std::nullopt;
  }
  /// Changes whenever the node's panorama does, and is cheaper to get. Throws as `panorama` does.
  virtual std::string fingerprint(NodeId node) const = 0;
  /// Whether no building stands between two points.
  virtual bool can_see(NodeId node, Vec2 from, Vec2 to) const = 0;
  /// A JPEG of the node's panorama, with the `changed` pixels as in `image`.
  virtual std::string encode(NodeId node, const Image& image, const Mask& changed) const = 0;
};

}  // namespace rulenav
