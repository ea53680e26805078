#pragma once

#include "rulenav/core/lru_cache.h"
#include "rulenav/render/landmark_props.h"
#include "rulenav/render/props.h"
#include "rulenav/render/scene.h"
#include "rulenav/streets/poi.h"

namespace rulenav {

struct RenderOptions {
  std::uint64_t seed = 0;
  int panorama_width = 3000;
  double eye_height = kDefaultEyeHeight;
};

/// Pictures of streets, made from a graph's geometry and a seed. It is one world: neighbouring
/// nodes show the same buildings. No picture depends on an earlier one. The graph must outlive it.
class StreetRenderer : public Backdrop {
 public:
  explicit StreetRenderer(const Graph& graph, const RenderOptions& options = {});
  /// With these landmarks in the streets. Other shops then have no lettering.
  StreetRenderer(const Graph& graph, const RenderOptions& options, std::vector<Poi> pois);

  Picture panorama(NodeId node) const override;
  Picture level_view(NodeId node, const Camera& camera) const override;
  Windows windows(NodeId node, const Camera& camera) const override;
  std::optional<Picture> sector(NodeId node, Heading towards, double degrees) const override;
  std::string fingerprint(NodeId node) const override;
  bool can_see(NodeId node, Vec2 from, Vec2 to) const override;
  std::string encode(NodeId node, const Image& image, const Mask& changed) const override;

  /// From a point at or near a node, with other things standing in the street.
  Picture picture_from(NodeId node, Vec2 position, const Lens& lens,
                       std::span<const Cutout> others) const;
  Windows windows_from(NodeId node, Vec2 position, const Lens& lens,
                       std::span<const Cutout> others) const;
  Lens panorama_lens(NodeId node) const;
  const StreetPlan& plan() const { return plan_; }

 private:
  std::shared_ptr<const Scene> scene_at(NodeId node, Vec2 position) const;
  /// The landmarks that the lens may show, and then the others.
  LandmarkProps::Nearby long_props(NodeId node, Vec2 position, const Lens& lens,
                                   std::span<const Cutout> others) const;
  /// Its pixels are those of `columns` alone, which may go on beyond the seam.
  Picture render(NodeId node, const Lens& lens, cv::Range columns) const;
  std::vector<Building> buildings_about(const StreetPlan& view, Vec2 point, double radius) const;

  RenderOptions options_;
  StreetPlan plan_;
  Weather weather_;
  Buildings buildings_;
  Props props_;
  std::shared_ptr<const LandmarkProps> landmarks_;  ///< None without landmarks.
  mutable LruCache<std::shared_ptr<const Scene>> scenes_;
};

}  // namespace rulenav
