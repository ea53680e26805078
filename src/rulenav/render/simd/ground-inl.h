#if defined(RULENAV_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_GROUND_INL_H
#undef RULENAV_GROUND_INL_H
#else
#define RULENAV_GROUND_INL_H
#endif

#include "rulenav/render/ground.h"
#include "rulenav/render/simd/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

inline constexpr Colour kAsphalt = rgb(0x626367);
inline constexpr Colour kPaving = rgb(0xA8A49C);
inline constexpr Colour kGrass = rgb(0x687A48);

/// Where one row's rays meet the ground, and how many metres a pixel covers along and across them.
struct Spots {
  Floats distance;
  Floats depth;
  Floats width;
};

/// How those spots lie to their nearest stretch of street, in metres. See Stretch.
struct OnStreet {
  Floats beyond_kerb = Ground::kFarFromStreets;
  Floats along;
  Floats aside;
  Floats cosine = 1;  ///< Between the ray and the street.
  Floats sine;
  Floats kerb;
  Floats from_mouth;
  Floats length = 1;
};

/// A patch of ground, in terms of the strip's rays.
struct Rays {
  /// So many metres along a ray, a point is `along + metres * cosine` along the stretch, and
  /// `aside + metres * sine` beside it.
  struct Street {
    Floats cosine;
    Floats sine;
    Floats along;
    Floats aside;
    Floats paved_from;
    Floats paved_to;
    Floats kerb;
    Floats mouth;
    Floats end_mouth;
    Floats length;
  };
  /// As Ground::Band, in widths of the penumbra.
  struct Band {
    Floats rate;
    Floats middle;
    Floats half_width;
  };

  Ground::Patch patch;
  std::vector<Street> streets;
  std::vector<std::array<Band, 3>> shadows;
};

HWY_INLINE OnStreet nearest_street(const Rays& rays, Floats distance) {
  OnStreet on{};
  for (const Rays::Street& street : rays.streets) {
    const Floats along = street.along + distance * street.cosine;
    const Floats aside = street.aside + distance * street.sine;
    const Floats beyond_end = along - clamp(along, street.paved_from, street.paved_to);
    const Floats beyond_kerb = sqrt(beyond_end * beyond_end + aside * aside) - street.kerb;
    const Choice nearer = beyond_kerb < on.beyond_kerb;
    on = {where(nearer, beyond_kerb, on.beyond_kerb),
          where(nearer, along, on.along),
          where(nearer, aside, on.aside),
          where(nearer, street.cosine, on.cosine),
          where(nearer, street.sine, on.sine),
          where(nearer, street.kerb, on.kerb),
          where(nearer, min(along - street.mouth, street.end_mouth - along), on.from_mouth),
          where(nearer, street.length, on.length)};
  }
  return on;
}

/// The share of each pixel that a crossing or a lane's line covers.
HWY_INLINE Floats paint_on_road(const OnStreet& on, Floats blur_along, Floats blur_aside) {
  constexpr double kKerbOfFourLanes = 6.5;
  const Choice marked = (on.beyond_kerb < 0) & (on.from_mouth >= 0.2);
  Floats paint;
  if (const Choice crossing = marked & (on.from_mouth < 4.2); any(crossing)) {
    const Floats half = on.kerb - 0.5;
    paint = where(crossing,
                  coverage(on.from_mouth, 0.8, 3.4, blur_along) *
                      stripes(on.aside + 0.25, 0.5, blur_aside) *
                      coverage(on.aside, 0 - half, half, blur_aside),
                  0);
  }
  const Floats aside = abs(on.aside);
  const Floats off_line =
      where(on.kerb > kKerbOfFourLanes, min(aside, abs(aside - 0.5 * on.kerb)), aside);
  const Choice line = marked & (on.from_mouth >= 4.2) & (off_line < 0.07 + blur_aside);
  if (!any(line)) return paint;
  return where(line,
               coverage(off_line, -0.07, 0.07, blur_aside) *
                   coverage(on.along, 0.3 * on.length, 0.7 * on.length, blur_along),
               paint);
}

HWY_INLINE Colours surface_of(const OnStreet& on, const Spots& spots) {
  constexpr double kYard = kPavement + 1.5;
  const Floats blur_along = spots.depth * abs(on.cosine) + spots.width * abs(on.sine);
  const Floats blur = spots.depth * abs(on.sine) + spots.width * abs(on.cosine);
  const Colours road = blend(kAsphalt, rgb(0xD8D8D2), 0.85 * paint_on_road(on, blur_along, blur));
  const Floats out = on.beyond_kerb;
  const Choice roadside = out + 0.5 * blur > -0.2;
  if (!any(roadside)) return road;

  const Floats joints = stripes(on.along * (1 / 1.2), 0.03, blur_along * (1 / 1.2)) +
                        stripes((out + kKerbLine) * (1 / 1.3), 0.03, blur * (1 / 1.3));
  const Colours paved =
      blend(road, scaled(kPaving, 1 - 0.22 * joints), coverage(out, 0, 1e3, blur));
  const Floats kerb = 1 - 0.4 * coverage(out, -0.2, 0, blur) + 0.16 * coverage(out, 0, 0.2, blur);
  const Floats grass = where(out < Ground::kFarFromStreets, coverage(out, kYard, 1e3, blur), 1);
  return where(roadside, blend(scaled(paved, kerb), kGrass, grass), road);
}

HWY_INLINE Floats sunlit(const Rays& rays, Floats distance) {
  if (rays.patch.is_in_shade) return 0;
  Floats shade;
  for (const auto& bands : rays.shadows) {
    Floats cover = 1;
    for (const Rays::Band& band : bands) {
      const Floats ramp = unit_clamp(band.half_width - abs(distance * band.rate - band.middle));
      cover = cover * (ramp * ramp * (3 - 2 * ramp));
    }
    // Added, so that no light falls between two that touch.
    shade = shade + cover;
  }
  return max(1 - shade, 0);
}

HWY_INLINE Floats distance_to_ground(const Strip& strip, int y) {
  return strip.eye.height / max(0 - strip.slope(std::max(y, 0)), 1e-3);
}

/// What may show on the rows from `first` to `last`.
inline void find_patch(const Strip& strip, const Ground& ground, int first, int last, Rays& rays) {
  const Floats far = min(distance_to_ground(strip, first), Ground::kRange);
  const Floats near = min(distance_to_ground(strip, last), Ground::kRange);
  const auto extent = [&](Floats part) HWY_ATTR {
    return std::pair(lowest(min(far * part, near * part)), highest(max(far * part, near * part)));
  };
  const auto [west, east] = extent(strip.east);
  const auto [south, north] = extent(strip.north);
  ground.find({(west + east) / 2, (south + north) / 2},
              Vec2{east - west, north - south}.length() / 2, rays.patch);
  rays.streets.clear();
  for (const Stretch* street : rays.patch.streets) {
    const Vec2 way = street->direction;
    rays.streets.push_back({strip.dot(way), strip.cross(way), -dot(street->start, way),
                            -cross(street->start, way), street->paved_from, street->paved_to,
                            street->kerb, street->mouth, street->end_mouth, street->length});
  }
  rays.shadows.resize(rays.patch.shadows.size());
  for (std::size_t i = 0; i < 3 * rays.shadows.size(); ++i) {
    constexpr double kScale = 1 / Ground::kPenumbra;
    const Ground::Band& band = rays.patch.shadows[i / 3]->bands[i % 3];
    rays.shadows[i / 3][i % 3] = {strip.dot(kScale * band.normal), kScale * band.middle,
                                  kScale * band.half_width + 0.5};
  }
}

/// Draws the rows from `top` down. `rays` is scratch space.
inline void draw_ground(const Strip& strip, const Ground& ground, const Weather& weather,
                        Floats top, Rays& rays) {
  constexpr double kGrainsAMetre = 16;
  const Vec2 grain = kGrainsAMetre * strip.eye.position;
  const Floats grain_east = std::fmod(grain.x, Noise::kPeriod);
  const Floats grain_north = std::fmod(grain.y, Noise::kPeriod);
  const auto grain_at = [&](int y) HWY_ATTR {
    const Floats grains = kGrainsAMetre * distance_to_ground(strip, std::min(y, strip.height - 1));
    return noise_at(weather.grain, grain_east + grains * strip.east,
                    grain_north + grains * strip.north);
  };
  top = floor(top);
  int y = static_cast<int>(lowest(top)) / 2 * 2;
  // Fetching the grain costs most, so odd rows take the mean of their neighbours'.
  Floats below = grain_at(y);
  Floats above;
  while (y < strip.height) {
    // Near the horizon a few rows already cover a long way.
    const int count = std::clamp(cvRound((y - strip.lens.horizon()) / 2), 4, 32);
    const int end = std::min(y + count, strip.height);
    find_patch(strip, ground, y, end - 1, rays);
    for (Floats farther = distance_to_ground(strip, y - 1); y < end; ++y) {
      const Floats distance = distance_to_ground(strip, y);
      const Spots spots{distance, max(farther - distance, 0.004),
                        max(distance * strip.radians, 0.004)};
      farther = distance;
      const Choice in_range = distance < Ground::kRange;
      const Colours surface = where(in_range, surface_of(nearest_street(rays, distance), spots),
                                    mix(kAsphalt, kPaving, 0.3));
      const Colours light = Colours(weather.ambient) +
                            scaled(weather.sunlight, where(in_range, sunlit(rays, distance), 0.5));
      const Floats dirt = y % 2 == 0 ? below : 0.5 * (above + below);
      if (y % 2 == 0) {
        above = below;
        below = grain_at(y + 2);
      }
      const Colours seen = scaled(blend(surface * light, weather.haze, haziness(distance)),
                                  1 + 0.13 * unit_clamp(1 - 1.5 * spots.depth) * dirt);
      strip.rows[y].colours = where(top <= y, seen, strip.rows[y].colours);
    }
  }
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
