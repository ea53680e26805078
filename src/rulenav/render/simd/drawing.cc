#include "rulenav/core/parallel.h"
#include "rulenav/render/scene.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rulenav/render/simd/drawing.cc"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>

#include "rulenav/render/simd/facade-inl.h"
#include "rulenav/render/simd/ground-inl.h"
#include "rulenav/render/simd/prop-inl.h"
#include "rulenav/render/simd/sky-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

inline constexpr double kNoWall = 1e4;

/// For each column, one wall that shows in it.
struct WallLayer {
  Floats facade = -1;  ///< Its index in the view, if it has one.
  Floats distance = kNoWall;
  Floats height;
};

/// Of each column, the walls that rise above all nearer ones, the nearest first.
inline void find_walls(const Strip& strip, const SceneView& view, std::vector<WallLayer>& hits,
                       std::vector<WallLayer>& layers) {
  hits.clear();
  for (const auto& [index, each] : std::views::enumerate(view.facades)) {
    if (!strip.may_reach(each.columns)) continue;
    const Wall& wall = each.thing->wall;
    const Vec2 span = wall.end - wall.start;
    const Floats distance = cross(wall.start - strip.eye.position, span) / strip.cross(span);
    const Choice hit = strip.lanes_in(each.columns) & (distance > 0.1) & (distance < 260);
    hits.push_back({static_cast<double>(index), where(hit, distance, kNoWall), each.thing->height});
  }
  layers.clear();
  for (Floats skyline = -1e9;;) {
    WallLayer next{};
    for (const WallLayer& hit : hits) {
      const Choice nearer = ((hit.height - strip.eye.height) / hit.distance > skyline) &
                            (hit.distance < next.distance);
      next = {where(nearer, hit.facade, next.facade), where(nearer, hit.distance, next.distance),
              where(nearer, hit.height, next.height)};
    }
    if (!any(next.facade >= 0)) return;
    layers.push_back(next);
    skyline = where(next.facade >= 0, (next.height - strip.eye.height) / next.distance, 1e9);
  }
}

HWY_INLINE Floats roof_of(const Strip& strip, const WallLayer& layer) {
  return strip.y_of(layer.height, 1 / layer.distance);
}

inline void draw_strip(const Strip& strip, const SceneView& view, std::span<const WallLayer> layers,
                       Rays& rays) {
  const Weather& weather = *view.scene->weather;
  for (int y = 0; y < strip.height; ++y) strip.rows[y] = {weather.haze, 255};
  const Floats foot = strip.y_of(0, 1 / (layers.empty() ? WallLayer{} : layers.front()).distance);
  Floats skyline = foot;
  for (const WallLayer& layer : layers)
    skyline = where(layer.facade >= 0, roof_of(strip, layer), skyline);
  draw_sky(strip, weather, skyline);
  draw_ground(strip, view.scene->ground, weather, foot, rays);
  for (std::size_t i = layers.size(); i-- > 0;) {
    const Floats end = i == 0 ? strip.height : floor(roof_of(strip, layers[i - 1])) + 1;
    for_each_number(layers[i].facade, layers[i].facade >= 0, [&](int index, Choice lanes) HWY_ATTR {
      FacadePainter(strip, *view.facades[index].thing, weather, layers[i].distance,
                    where(lanes, end, 0))
          .draw();
    });
  }
  for (const auto& [index, each] : std::views::enumerate(view.props)) {
    if (strip.may_reach(each.columns)) {
      draw_prop(strip, strip.lanes_in(each.columns), *each.thing, index >= view.first_long_prop,
                weather);
    }
  }
}

inline void write_strip(const Strip& strip, float exposure, int x, Picture& picture) {
  const int count = std::min(kLanes, picture.pixels.cols - x);
  std::array<std::uint8_t, 3UZ * kLanes> spare;
  for (int y = 0; y < strip.height; ++y) {
    const Colours colours = scaled(strip.rows[y].colours, exposure);
    std::uint8_t* pixels = picture.pixels.ptr(y, x);
    hn::StoreInterleaved3(bytes(colours.blue), bytes(colours.green), bytes(colours.red), kBytes,
                          count == kLanes ? pixels : spare.data());
    if (count < kLanes) std::copy_n(spare.data(), 3 * count, pixels);
    hn::StoreN(bytes(strip.rows[y].depth), kBytes, picture.depth.ptr(y, x), count);
  }
}

/// Draws these columns of the picture, whose first is the lens's `origin`.
void draw_columns(const SceneView& view, int origin, cv::Range columns, Picture& picture) {
  const auto rows = hwy::AllocateAligned<float>(4UZ * kLanes * picture.pixels.rows);
  std::vector<WallLayer> hits;
  std::vector<WallLayer> layers;
  Rays rays;
  for (int x = columns.start; x < columns.end; x += kLanes) {
    const Strip strip(picture.lens, origin + x, view.scene->eye,
                      reinterpret_cast<Strip::Row*>(rows.get()));
    find_walls(strip, view, hits, layers);
    draw_strip(strip, view, layers, rays);
    write_strip(strip, view.scene->exposure, x, picture);
  }
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rulenav {

HWY_EXPORT(draw_columns);

Picture draw(const Scene& scene, std::span<const Cutout> long_props, const Lens& lens,
             cv::Range columns) {
  // A whole number of strips, and of cache lines.
  constexpr int kColumnsATask = 256;
  const SceneView view(scene, long_props, lens);
  const cv::Size size(columns.size(), lens.size().height);
  Picture picture{Image(size), lens, cv::Mat1b(size)};
  parallel_for((size.width + kColumnsATask - 1) / kColumnsATask, [&](std::size_t task) {
    const int first = static_cast<int>(task) * kColumnsATask;
    HWY_DYNAMIC_DISPATCH(draw_columns)
    (view, columns.start, {first, std::min(first + kColumnsATask, size.width)}, picture);
  });
  return picture;
}

}  // namespace rulenav
#endif
