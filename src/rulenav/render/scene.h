#pragma once

#include "rulenav/panoramas/pictures.h"
#include "rulenav/render/facade.h"
#include "rulenav/render/ground.h"

namespace rulenav {

/// All that stands about one eye, whichever way it looks.
struct Scene {
  const Weather* weather;
  Eye eye;
  Ground ground;
  std::vector<Facade> facades;  ///< Those that face the eye.
  std::vector<Cutout> props;    ///< The farthest first.
  float exposure = 1;           ///< A camera sets it anew at each place.

  std::size_t bytes() const;
};

/// What a lens may show of a scene. All that it is made from must outlive it.
struct SceneView {
  template <class Thing>
  struct Shown {
    const Thing* thing;
    cv::Range columns;  ///< They start within the picture, and may go on beyond the seam.
  };

  SceneView(const Scene& its_scene, std::span<const Cutout> long_props, const Lens& lens);

  const Scene* scene;
  std::vector<Shown<Facade>> facades;
  std::vector<Shown<Cutout>> props;
  std::ptrdiff_t first_long_prop;
};

/// With more props, such as vans, whose depth changes along them. The pixels are those of `columns`
/// alone, which may go on beyond the seam. They are the same on every processor.
Picture draw(const Scene& scene, std::span<const Cutout> long_props, const Lens& lens,
             cv::Range columns);

}  // namespace rulenav
