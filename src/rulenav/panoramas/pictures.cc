#include "rulenav/panoramas/pictures.h"

#include "rulenav/camera/projection.h"

namespace rulenav {

Picture Pictures::level_view(NodeId node, const Camera& camera) const {
  const Picture whole = panorama(node);
  return {view_of(whole.pixels, whole.lens.centre(), camera), Lens::level(camera)};
}

Windows Pictures::windows(NodeId node, const Camera& camera) const {
  return [whole = panorama(node), lens = Lens::level(camera), camera](const cv::Rect& area) {
    const Lens window = lens.window(area, std::min(detail_in(whole.pixels, camera), kFullDetail));
    return Picture{view_of(whole.pixels, whole.lens, window), window};
  };
}

Image Pictures::view(NodeId node, const Camera& camera) const {
  if (camera.pitch == 0) return level_view(node, camera).pixels;
  const Picture whole = panorama(node);
  return view_of(whole.pixels, whole.lens.centre(), camera);
}

}  // namespace rulenav
