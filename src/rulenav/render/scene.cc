#include "rulenav/render/scene.h"

namespace rulenav {

std::size_t Scene::bytes() const {
  return ground.bytes() + facades.capacity() * sizeof(Facade) + props.capacity() * sizeof(Cutout);
}

SceneView::SceneView(const Scene& its_scene, std::span<const Cutout> long_props, const Lens& lens)
    : scene(&its_scene) {
  const Vec2 eye = scene->eye.position;
  const auto add = [&](auto& shown, const auto& thing, Vec2 start, Vec2 end) {
    const cv::Range columns = lens.columns_between(start - eye, end - eye);
    if (columns.empty()) return;
    const int first = wrapped(columns.start, lens.size().width);
    shown.push_back({&thing, {first, first + columns.size()}});
  };
  const auto add_prop = [&](const Cutout& prop) {
    // Beyond the range of the depth map, it could not be tested for occlusion.
    if ((0.5 * (prop.left + prop.right) - eye).length() < 254.5 * kMetresPerDepthStep)
      add(props, prop, prop.left, prop.right);
  };
  for (const Facade& facade : scene->facades)
    add(facades, facade, facade.wall.start, facade.wall.end);
  std::ranges::for_each(scene->props, add_prop);
  first_long_prop = std::ssize(props);
  std::ranges::for_each(long_props, add_prop);
}

}  // namespace rulenav
