#include "rulenav/render/renderer.h"

#include "rulenav/camera/jpeg.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"
#include "rulenav/render/hash_random.h"

namespace rulenav {
namespace {

constexpr double kBuildingRange = 130;
constexpr double kPropRange = 64;
/// Enough for the places that a few dozen robots stand at.
constexpr std::size_t kBytesOfScenes = 16UZ << 20U;

std::vector<Facade> facades_towards(Vec2 eye, std::span<const Building> buildings,
                                    const Weather& weather, bool has_lettering) {
  std::vector<Facade> facades;
  facades.reserve(2 * buildings.size());
  for (const Building& building : buildings) {
    for (int side = 0; side < 4; ++side) {
      if (building.wall(side).faces(eye))
        facades.emplace_back(building, side, weather, has_lettering);
    }
  }
  return facades;
}

}  // namespace

StreetRenderer::StreetRenderer(const Graph& graph, const RenderOptions& options)
    : options_(options),
      plan_(graph),
      weather_(options.seed),
      buildings_(options.seed),
      props_(options.seed),
      scenes_(kBytesOfScenes, [](const auto& scene) { return scene->bytes(); }) {}

StreetRenderer::StreetRenderer(const Graph& graph, const RenderOptions& options,
                               std::vector<Poi> pois)
    : StreetRenderer(graph, options) {
  if (!pois.empty()) landmarks_ = std::make_shared<LandmarkProps>(graph, std::move(pois));
}

std::vector<Building> StreetRenderer::buildings_about(const StreetPlan& view, Vec2 point,
                                                      double radius) const {
  std::vector<Building> buildings = buildings_.near(view, point, radius);
  if (landmarks_) landmarks_->clear_open_ground(buildings, point, radius);
  return buildings;
}

std::shared_ptr<const Scene> StreetRenderer::scene_at(NodeId node, Vec2 position) const {
  const auto place = std::bit_cast<std::array<char, sizeof position>>(position);
  return scenes_.get(hash_of(std::string_view(place), node.index()), [&] {
    const Eye eye{position, options_.eye_height};
    const StreetPlan plan = plan_.seen_from(node);
    const std::vector<Building> buildings = buildings_about(plan, position, kBuildingRange);
    return std::make_shared<const Scene>(
        &weather_, eye, Ground(plan, position, buildings, weather_.shadow),
        facades_towards(position, buildings, weather_, !landmarks_),
        props_.near(plan, eye, kPropRange),
        HashRandom(hash_of(plan.graph().name(node)), 0).uniform(0.94, 1.08));
  });
}

LandmarkProps::Nearby StreetRenderer::long_props(NodeId node, Vec2 position, const Lens& lens,
                                                 std::span<const Cutout> others) const {
  LandmarkProps::Nearby props;
  if (landmarks_) props = landmarks_->near(plan_.seen_from(node), position, kPropRange, lens);
  props.cutouts.append_range(others);
  return props;
}

Picture StreetRenderer::render(NodeId node, const Lens& lens, cv::Range columns) const {
  const Vec2 position = plan_.graph().position(node);
  return draw(*scene_at(node, position), long_props(node, position, lens, {}).cutouts, lens,
              columns);
}

Lens StreetRenderer::panorama_lens(NodeId node) const {
  const cv::Size size(options_.panorama_width, options_.panorama_width / 2);
  return Lens::panorama(plan_.graph().nodes()[node].yaw, size);
}

Picture StreetRenderer::panorama(NodeId node) const {
  return render(node, panorama_lens(node), {0, options_.panorama_width});
}

std::optional<Picture> StreetRenderer::sector(NodeId node, Heading towards, double degrees) const {
  const Lens lens = panorama_lens(node);
  const int width = lens.size().width;
  const int first = cvFloor(lens.x_of(turn_between(lens.centre(), towards) - degrees / 2));
  const Picture part =
      render(node, lens, {first, first + std::min(cvCeil(width * degrees / 360), width)});
  Picture whole{Image::zeros(lens.size()), lens, cv::Mat1b(lens.size(), 255)};
  for (int done = 0; done < part.pixels.cols;) {
    const int x = wrapped(first + done, width);
    const int count = std::min(part.pixels.cols - done, width - x);
    part.pixels.colRange(done, done + count).copyTo(whole.pixels.colRange(x, x + count));
    part.depth.colRange(done, done + count).copyTo(whole.depth.colRange(x, x + count));
    done += count;
  }
  return whole;
}

Picture StreetRenderer::level_view(NodeId node, const Camera& camera) const {
  return render(node, Lens::level(camera), {0, camera.size.width});
}

Picture StreetRenderer::picture_from(NodeId node, Vec2 position, const Lens& lens,
                                     std::span<const Cutout> others) const {
  return draw(*scene_at(node, position), long_props(node, position, lens, others).cutouts, lens,
              {0, lens.size().width});
}

Windows StreetRenderer::windows(NodeId node, const Camera& camera) const {
  return windows_from(node, plan_.graph().position(node), Lens::level(camera), {});
}

Windows StreetRenderer::windows_from(NodeId node, Vec2 position, const Lens& lens,
                                     std::span<const Cutout> others) const {
  return [lens, scene = scene_at(node, position),
          props = long_props(node, position, lens, others)](const cv::Rect& area) {
    const Lens window = lens.window(area, kFullDetail);
    return draw(*scene, props.cutouts, window, {0, window.size().width});
  };
}

std::string StreetRenderer::fingerprint(NodeId node) const {
  const Graph& graph = plan_.graph();
  std::string streets;
  for (const Stretch& stretch :
       plan_.seen_from(node).stretches_near(graph.position(node), kBuildingRange)) {
    streets += formatted("{} {} {},", stretch.key, stretch.start.x, stretch.start.y);
    if (stretch.kerb != kKerbLine) streets += formatted("{},", stretch.kerb);
  }
  if (landmarks_) streets += landmarks_->fingerprint(graph.position(node), kBuildingRange + 50);
  return fingerprint_of({program_version(), graph.name(node), streets,
                         formatted("{} {} {} {}", graph.nodes()[node].yaw.degrees(), options_.seed,
                                   options_.panorama_width, options_.eye_height)});
}

bool StreetRenderer::can_see(NodeId node, Vec2 from, Vec2 to) const {
  const double radius = (to - from).length() / 2 + kLotReach;
  return std::ranges::none_of(
      buildings_about(plan_.seen_from(node), 0.5 * (from + to), radius),
      [&](const Building& building) { return building.stands_between(from, to); });
}

std::string StreetRenderer::encode(NodeId /*node*/, const Image& image,
                                   const Mask& /*changed*/) const {
  return encode_jpeg(image, 90);
}

}  // namespace rulenav
