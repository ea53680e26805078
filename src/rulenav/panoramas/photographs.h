#pragma once

#include "rulenav/core/lru_cache.h"
#include "rulenav/panoramas/panorama_store.h"
#include "rulenav/panoramas/pictures.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// About forty of Touchdown's panoramas.
inline constexpr std::size_t kDefaultCacheBytes = std::size_t{512} << 20U;

void check_panorama_shape(cv::Size size, const Source& source);

/// The panoramas of a store, for the nodes of a graph. The graph must outlive it.
class Photographs : public Backdrop {
 public:
  /// At most `cache_bytes` of decoded pixels are kept.
  Photographs(const Graph& graph, std::unique_ptr<PanoramaStore> store,
              std::size_t cache_bytes = kDefaultCacheBytes);

  const PanoramaStore& store() const { return *store_; }
  bool contains(NodeId node) const { return store_->contains(plan_.graph().name(node)); }

  Picture panorama(NodeId node) const override;
  std::string fingerprint(NodeId node) const override;
  /// Photographs have no depth, so buildings are taken to line every street.
  bool can_see(NodeId node, Vec2 from, Vec2 to) const override {
    return plan_.seen_from(node).in_plain_view(from, to);
  }
  std::string encode(NodeId node, const Image& image, const Mask& changed) const override;

 private:
  StoredPanorama read(NodeId node) const { return store_->read(plan_.graph().name(node)); }
  Heading yaw_of(NodeId node) const { return plan_.graph().nodes()[node].yaw; }
  double turn_to_yaw(NodeId node, const StoredPanorama& stored) const;

  StreetPlan plan_;
  std::unique_ptr<PanoramaStore> store_;
  mutable LruCache<Image> cache_;
};

}  // namespace rulenav
