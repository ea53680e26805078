#pragma once

#include "rulenav/detection/sign_reader.h"
#include "rulenav/inject/level_pictures.h"
#include "rulenav/render/clutter_props.h"
#include "rulenav/render/renderer.h"
#include "rulenav/sensors/visit.h"

namespace rulenav {

/// Takes a level's pictures from anywhere in its streets, under some conditions. Photographs have
/// no clutter, and are always from their node. Safe to share between threads. The benchmark and the
/// pictures must outlive it.
class StreetCamera {
 public:
  StreetCamera(const Benchmark& benchmark, int level, const LevelPictures& pictures,
               Conditions conditions);

  /// The camera must be level.
  Image view(const CameraVisit& visit, const Camera& camera) const;
  /// Of that view. This camera must outlive it.
  CloseUp close_up(const CameraVisit& visit, const Camera& camera) const;
  Image panorama(const CameraVisit& visit) const;

 private:
  Image take(const CameraVisit& visit, const std::optional<Camera>& camera) const;
  std::vector<Cutout> props_at(const CameraVisit& visit) const;
  /// Adds the signs and the sky to a picture whose pixels are its own.
  Image finished(Picture picture, const CameraVisit& visit) const;

  const LevelPictures* pictures_;
  const StreetRenderer* renderer_;  ///< None for photographs.
  Conditions conditions_;
  Clutter clutter_;
  ClutterProps props_;
  SignedPictures signs_;
};

}  // namespace rulenav
