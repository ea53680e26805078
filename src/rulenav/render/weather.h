#pragma once

#include "rulenav/render/paint.h"

namespace rulenav {

/// Smooth noise that repeats every 256 units, from about -1 to 1.
class Noise {
 public:
  /// Each finer octave is `roughness` times as strong.
  Noise(std::uint64_t seed, double roughness);

  float nearest(int x, int y) const { return values_(y & 255, x & 255); }
  float at(float x, float y) const {
    const int left = whole_part(x);
    const int top = whole_part(y);
    const float* cell = &values_(top & 255, left & 255);
    const float across = x - static_cast<float>(left);
    const float upper = cell[0] + across * (cell[1] - cell[0]);
    const float lower = cell[kStride] + across * (cell[kStride + 1] - cell[kStride]);
    return upper + (y - static_cast<float>(top)) * (lower - upper);
  }

 private:
  static constexpr int kStride = 257;
  cv::Mat1f values_;
};

/// The sun, the sky and the air of one town.
class Weather {
 public:
  explicit Weather(std::uint64_t seed);

  /// The offset of the shadow of something one metre high.
  Vec2 shadow() const { return -shadow_length_ * sun_; }
  /// Multiplies a surface's colour. `sunlit` is from 0 to 1.
  Colour light(float sunlit) const { return ambient_ + sunlit * sunlight_; }
  Colour light_on_wall(Vec2 normal) const;

  Colour haze() const { return haze_; }
  /// How much of the haze covers what is this far off.
  static float haziness(float metres) { return metres / (metres + 420); }

  /// Dirt and the grain of things.
  const Noise& grain() const { return grain_; }

  /// Draws the sky and a far skyline on the first `rows`.
  void draw_sky(const Scanline& line, int rows) const;

 private:
  std::uint64_t seed_;
  Noise clouds_;
  Noise grain_;
  Vec2 sun_;
  double shadow_length_;
  float overcast_;
  Colour ambient_;
  Colour sunlight_;
  Colour zenith_;
  Colour haze_;
};

}  // namespace rulenav
