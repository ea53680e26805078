#pragma once

#include "rulenav/artwork/cutout.h"

namespace rulenav {

/// From 0xRRGGBB.
constexpr Colour rgb(unsigned code) {
  return Colour{static_cast<float>(code & 255U), static_cast<float>((code >> 8U) & 255U),
                static_cast<float>(code >> 16U), 255};
}

inline Colour mix(Colour from, Colour to, float share) { return from + share * (to - from); }

/// Smooth noise on a grid that repeats.
class Noise {
 public:
  static constexpr int kPeriod = 256;

  /// Each finer octave is `roughness` times as strong.
  Noise(std::uint64_t seed, double roughness);

  /// Row by row. A cell's four bytes are the values at its corners, so one load fetches them all.
  const std::int32_t* cells() const { return cells_.data(); }

 private:
  std::vector<std::int32_t> cells_;
};

/// The sun, the sky and the air of one town.
struct Weather {
  explicit Weather(std::uint64_t its_seed);

  /// Multiplies a surface's colour. `sunlit` is from 0 to 1.
  Colour light(float sunlit) const { return ambient + sunlit * sunlight; }
  Colour light_on_wall(Vec2 normal) const;

  std::uint64_t seed;
  Noise clouds;
  Noise grain;  ///< Dirt, and the grain of things.
  Vec2 sun;     ///< Its direction on the ground.
  Vec2 shadow;  ///< The offset of the shadow of something one metre high.
  float overcast;
  Colour ambient;
  Colour sunlight;
  Colour zenith;
  Colour haze;
};

}  // namespace rulenav
