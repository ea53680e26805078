#include "rulenav/render/renderer.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/jpeg.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/parallel.h"
#include "rulenav/core/version.h"
#include "rulenav/render/facade.h"
#include "rulenav/render/ground.h"
#include "rulenav/render/hash_random.h"
#include "rulenav/render/landmark_props.h"

namespace rulenav {
namespace {

constexpr double kBuildingRange = 130;
constexpr double kPropRange = 64;
constexpr int kStripColumns = 32;

/// Where a column's ray meets a wall.
struct Hit {
  double distance;
  const Facade* facade;
};

std::uint8_t depth_steps(double metres) {
  return cv::saturate_cast<std::uint8_t>(metres / kMetresPerDepthStep);
}

std::vector<Facade> facades_towards(Vec2 eye, std::span<const Building> buildings,
                                    const Weather& weather, bool has_lettering) {
  std::vector<Facade> facades;
  for (const Building& building : buildings) {
    for (int side = 0; side < 4; ++side) {
      if (building.wall(side).faces(eye))
        facades.emplace_back(building, side, weather, has_lettering);
    }
  }
  return facades;
}

std::vector<std::vector<Hit>> hits_by_column(std::span<const Facade> facades, const Lens& lens,
                                             Vec2 eye) {
  std::vector<std::vector<Hit>> hits(lens.size().width);
  for (const Facade& facade : facades) {
    const Vec2 start = facade.wall().start - eye;
    const Vec2 span = facade.wall().end - facade.wall().start;
    const cv::Range columns = lens.columns_between(start, start + span);
    for (int x = columns.start; x < columns.end; ++x) {
      const double distance = cross(start, span) / cross(lens.column(x).direction, span);
      if (distance > 0.1 && distance < 2 * kBuildingRange) {
        hits[wrapped(x, lens.size().width)].push_back({distance, &facade});
      }
    }
  }
  return hits;
}

/// Keeps the walls that rise above all nearer ones, the nearest first.
void drop_hidden(std::vector<Hit>& hits, double eye_height) {
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.distance, hit.facade); });
  double skyline = 0;
  std::size_t kept = 0;
  for (const Hit hit : hits) {
    const double slope = (hit.facade->height() - eye_height) / hit.distance;
    if (kept > 0 && slope <= skyline) continue;
    skyline = slope;
    hits[kept++] = hit;
  }
  hits.resize(kept);
}

void draw_column(const Scanline& line, std::span<const Hit> hits, const Ground& ground,
                 const Weather& weather, std::uint8_t* depth) {
  const int rows = static_cast<int>(line.pixels.size());
  const auto roof = [&](const Hit& hit) { return line.y_of(hit.facade->height(), hit.distance); };
  const auto past = [&](float y) { return std::min(static_cast<int>(y) + 1, rows); };
  const float foot = line.y_of(0, hits.empty() ? 1e4 : hits.front().distance);
  weather.draw_sky(line, past(hits.empty() ? foot : roof(hits.back())));
  ground.draw(line, static_cast<int>(foot));
  for (std::size_t i = hits.size(); i-- > 0;) {
    const int end = i == 0 ? rows : past(roof(hits[i - 1]));
    hits[i].facade->draw(line, hits[i].distance, static_cast<float>(end));
    std::fill(depth + cvRound(roof(hits[i])), depth + std::min(end, past(foot)),
              depth_steps(hits[i].distance));
  }
}

/// One that `is_long`, such as a van's side, has a depth for each column.
void draw_prop(const Cutout& prop, bool is_long, const Scanline& line, const Weather& weather,
               std::uint8_t* depth) {
  const double metres = (0.5 * (prop.left + prop.right) - line.eye.position).length();
  std::uint8_t steps = depth_steps(metres);
  // Beyond the range of the depth map, it cannot be tested for occlusion.
  if (steps == 255) return;
  const float haziness = Weather::haziness(static_cast<float>(metres));
  const Colour light = weather.light(0.4);
  prop.draw_column(*line.lens, *line.ray, line.eye, [&](int y, Colour colour, double distance) {
    if (is_long) steps = depth_steps(distance);
    if (depth[y] < steps) return;
    const float opacity = colour[3] / 255;
    line.pixels[y] =
        mix(colour * light, opacity * weather.haze(), haziness) + (1 - opacity) * line.pixels[y];
    if (opacity > 0.5F) depth[y] = steps;
  });
}

}  // namespace

StreetRenderer::StreetRenderer(const Graph& graph, const RenderOptions& options)
    : options_(options), plan_(graph), weather_(options.seed), props_(options.seed) {}

StreetRenderer::StreetRenderer(const Graph& graph, const RenderOptions& options,
                               std::vector<Poi> pois)
    : StreetRenderer(graph, options) {
  if (!pois.empty()) landmarks_ = std::make_shared<LandmarkProps>(graph, std::move(pois));
}

std::vector<Building> StreetRenderer::buildings_about(const StreetPlan& view, Vec2 point,
                                                      double radius) const {
  std::vector<Building> buildings = buildings_near(view, point, radius, options_.seed);
  if (landmarks_) landmarks_->clear_open_ground(buildings, point, radius);
  return buildings;
}

/// All that stands about one eye, and may show through a lens.
struct StreetRenderer::Scene {
  Scene(const StreetRenderer& world, NodeId node, Vec2 position, const Lens& lens,
        std::span<const Cutout> others)
      : eye{position, world.options_.eye_height},
        plan(world.plan_.seen_from(node)),
        buildings(world.buildings_about(plan, position, kBuildingRange)),
        ground(plan, position, buildings, world.weather_),
        facades(facades_towards(position, buildings, world.weather_, !world.landmarks_)),
        exposure(HashRandom(hash_of(plan.graph().name(node)), 0).uniform(0.94, 1.08)),
        props(world.props_.near(plan, eye, kPropRange)),
        own_props(props.size()) {
    if (world.landmarks_) landmarks = world.landmarks_->near(plan, position, kPropRange, lens);
    props.append_range(landmarks.cutouts);
    props.append_range(others);
  }

  Eye eye;
  StreetPlan plan;
  std::vector<Building> buildings;
  Ground ground;
  std::vector<Facade> facades;
  float exposure;  ///< A camera sets it anew for each picture.
  std::vector<Cutout> props;
  std::size_t own_props;
  LandmarkProps::Nearby landmarks;
};

Picture StreetRenderer::render(NodeId node, const Lens& lens, cv::Range columns) const {
  return render({*this, node, plan_.graph().position(node), lens, {}}, lens, columns);
}

Picture StreetRenderer::render(const Scene& scene, const Lens& lens, cv::Range columns) const {
  const Eye& eye = scene.eye;
  const std::vector<Cutout>& props = scene.props;
  std::vector<std::vector<Hit>> hits = hits_by_column(scene.facades, lens, eye.position);
  std::vector<cv::Range> prop_columns;
  prop_columns.reserve(props.size());
  for (const Cutout& prop : props) prop_columns.push_back(prop.columns(lens, eye));

  const int width = columns.size();
  const int height = lens.size().height;
  Picture picture{Image(height, width), lens, cv::Mat1b(height, width)};
  parallel_for((width + kStripColumns - 1) / kStripColumns, [&](std::size_t strip) {
    const int first = static_cast<int>(strip) * kStripColumns;
    const cv::Range own(first, std::min(first + kStripColumns, width));
    // Drawn transposed, so that a column lies together in memory.
    cv::Mat4b canvas(own.size(), height);
    cv::Mat1b depth(own.size(), height, 255);
    std::vector<Colour> pixels(height);
    for (int x = 0; x < own.size(); ++x) {
      std::ranges::fill(pixels, weather_.haze());
      const int column = wrapped(columns.start + first + x, lens.size().width);
      drop_hidden(hits[column], eye.height);
      const Scanline line{&lens, &lens.column(column), eye, pixels};
      draw_column(line, hits[column], scene.ground, weather_, depth[x]);
      for (std::size_t i = 0; i < props.size(); ++i) {
        if (wrapped(column - prop_columns[i].start, lens.size().width) >= prop_columns[i].size())
          continue;
        draw_prop(props[i], i >= scene.own_props, line, weather_, depth[x]);
      }
      cv::Mat(1, height, CV_32FC4, pixels.data()).convertTo(canvas.row(x), CV_8U, scene.exposure);
    }
    cv::cvtColor(canvas.t(), picture.pixels.colRange(own), cv::COLOR_BGRA2BGR);
    cv::transpose(depth, picture.depth.colRange(own));
  });
  return picture;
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
  return render({*this, node, position, lens, others}, lens, {0, lens.size().width});
}

Windows StreetRenderer::windows(NodeId node, const Camera& camera) const {
  return windows_from(node, plan_.graph().position(node), Lens::level(camera), {});
}

Windows StreetRenderer::windows_from(NodeId node, Vec2 position, const Lens& lens,
                                     std::span<const Cutout> others) const {
  const auto scene = std::make_shared<const Scene>(*this, node, position, lens, others);
  return [=, this](const cv::Rect& area) {
    const Lens window = lens.window(area, kFullDetail);
    return render(*scene, window, {0, window.size().width});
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
