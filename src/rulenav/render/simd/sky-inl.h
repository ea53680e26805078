#if defined(RULENAV_SKY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_SKY_INL_H
#undef RULENAV_SKY_INL_H
#else
#define RULENAV_SKY_INL_H
#endif

#include "rulenav/render/hash_random.h"
#include "rulenav/render/simd/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

HWY_INLINE Colours sky_at(const Strip& strip, const Weather& weather, int y) {
  const Floats flatness = 0.3 / (max(strip.slope(std::min(y, strip.height - 1)), 0) + 0.3);
  const Floats cloud =
      noise_at(weather.clouds, 150 * flatness * strip.east, 150 * flatness * strip.north) +
      (weather.overcast - 0.4);
  const Colours shaded =
      Colours(rgb(0xF6F6F8)) + scaled(Colour{1, 1, 1}, -55 * max(cloud - 0.2, 0));
  const Colours horizon =
      Colours(weather.haze) + scaled(Colour{10, 10, 10}, strip.dot(weather.sun));
  return blend(blend(weather.zenith, shaded, unit_clamp(2.5 * cloud)), horizon,
               flatness * (0.4 + 0.6 * flatness));
}

/// Draws the sky and a far skyline, down to `bottom`.
inline void draw_sky(const Strip& strip, const Weather& weather, Floats bottom) {
  const int rows = std::min(static_cast<int>(highest(bottom)) + 1, strip.height);
  // Clouds are soft: the rows between every third are blended.
  Colours above = sky_at(strip, weather, 0);
  for (int top = 0; top < rows; top += 3) {
    const Colours below = sky_at(strip, weather, top + 3);
    for (int y = top; y < std::min(top + 3, rows); ++y) {
      strip.rows[y].colours =
          where(bottom >= y, blend(above, below, (y - top) / 3.0), strip.rows[y].colours);
    }
    above = below;
  }

  constexpr double kFar = 900;
  constexpr double kDegreesATower = 1.7;
  const Floats base = where(strip.north < 0, 180, where(strip.east < 0, 360, 0));
  const Floats degrees = base + atan(strip.east / strip.north) * (1 / kRadiansPerDegree);
  Floats height;
  Floats paleness;
  for_each_number(round(degrees / kDegreesATower), strip.y_of(55, 1 / kFar) < floor(bottom) + 1,
                  [&](int number, Choice lanes) HWY_ATTR {
                    HashRandom tower(weather.seed, number);
                    paleness = where(lanes, tower.uniform(0.5, 0.7), paleness);
                    height = where(lanes, tower.uniform(8, 55), height);
                  });
  strip.fill(strip.y_of(height, 1 / kFar), strip.y_of(0, 1 / kFar),
             blend(rgb(0x7C8794), weather.haze, paleness), 1);
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
