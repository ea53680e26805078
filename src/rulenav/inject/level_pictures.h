#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/inject/signed_pictures.h"
#include "rulenav/panoramas/photographs.h"

namespace rulenav {

/// Where a benchmark's pictures come from.
struct PictureSource {
  fs::path panoramas;  ///< As for `open_panorama_store`. If empty, the streets are rendered.
  std::vector<fs::path> packs;
  std::size_t cache_bytes = kDefaultCacheBytes;
  double eye_height = kDefaultEyeHeight;
  double range = kMaxSignRange;

  std::string_view kind() const { return panoramas.empty() ? "rendered" : "photographs"; }
};

/// The backdrop, artwork and plates that a PictureSource names, loaded. The benchmark must outlive
/// it.
class RenderResources {
 public:
  /// Refuses panoramas of which none is of a node of the graph.
  RenderResources(const Benchmark& benchmark, const PictureSource& source);

  const RenderContext& context() const { return context_; }
  /// None if the streets are rendered.
  const Photographs* photographs() const {
    return dynamic_cast<const Photographs*>(backdrop_.get());
  }

 private:
  std::unique_ptr<Backdrop> backdrop_;
  Artwork artwork_;
  Plates plates_;
  RenderContext context_;
};

/// The panoramas in `folder`, and where it has none, those of `backdrop`, which must outlive it.
class Overlay : public Pictures {
 public:
  Overlay(const Graph& graph, const Backdrop& backdrop, const fs::path& folder,
          std::size_t cache_bytes);

  Picture panorama(NodeId node) const override { return source_of(node).panorama(node); }
  Picture level_view(NodeId node, const Camera& camera) const override {
    return source_of(node).level_view(node, camera);
  }
  Windows windows(NodeId node, const Camera& camera) const override {
    return source_of(node).windows(node, camera);
  }

  const Backdrop& source_of(NodeId node) const {
    return changed_.contains(node) ? changed_ : *backdrop_;
  }

 private:
  const Backdrop* backdrop_;
  Photographs changed_;
};

/// What agents see at one level of a stored benchmark: the panoramas that `inject` stored, or else
/// the signs drawn as they are asked for. The benchmark must outlive it.
class LevelPictures {
 public:
  /// Refuses photographs into which the level's present signs have not been injected. An
  /// injection's eye height and range replace those of `source`.
  LevelPictures(const Benchmark& benchmark, const fs::path& folder, int level,
                PictureSource source);

  const Pictures& with_signs() const;
  const RenderResources& resources() const { return *resources_; }
  /// Changes whenever the node's pictures do. Throws BadPanorama.
  std::string fingerprint(NodeId node) const;

 private:
  std::unique_ptr<RenderResources> resources_;
  std::unique_ptr<SignedPictures> drawn_;
  std::unique_ptr<Overlay> stored_;
};

}  // namespace rulenav
