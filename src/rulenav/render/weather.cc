#include "rulenav/render/weather.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/render/hash_random.h"

namespace rulenav {

Noise::Noise(std::uint64_t seed, double roughness) {
  cv::Mat1f values(kPeriod + 1, kPeriod + 1, 0.0F);
  double strength = 1;
  for (int cells = 4; cells <= kPeriod; cells *= 2, strength *= roughness) {
    HashRandom random(seed, cells);
    cv::Mat1f octave(cells, cells);
    for (float& value : octave) value = static_cast<float>(strength * random.uniform(-1, 1));
    const int scale = kPeriod / cells;
    cv::copyMakeBorder(octave.clone(), octave, 2, 3, 2, 3, cv::BORDER_WRAP);
    cv::resize(octave, octave, {}, scale, scale, cv::INTER_CUBIC);
    values += octave({{2 * scale, 2 * scale}, values.size()});
  }
  const auto [least, most] = std::ranges::minmax(std::span(values[0], values.total()));
  const auto level = [&](int x, int y) {
    return cv::saturate_cast<std::uint8_t>(255 * (values(y, x) - least) / (most - least));
  };
  for (int y = 0; y < kPeriod; ++y) {
    for (int x = 0; x < kPeriod; ++x) {
      cells_.push_back(std::bit_cast<std::int32_t>(
          std::array{level(x, y), level(x + 1, y), level(x, y + 1), level(x + 1, y + 1)}));
    }
  }
}

Weather::Weather(std::uint64_t its_seed)
    : seed(its_seed), clouds(seed, 0.55), grain(seed + 1, 1.05) {
  HashRandom random(seed, 0);
  sun = unit_vector(Heading(random.uniform(100, 260)));
  shadow = -random.uniform(0.35, 0.8) * sun;
  overcast = random.uniform(0.1, 0.6);
  const float warmth = random.uniform(0, 0.1);
  ambient = Colour{0.74, 0.69, 0.66, 1} + 0.15F * overcast;
  sunlight = Colour{0.36F - warmth, 0.42, 0.44F + warmth, 0} * (1 - 0.6F * overcast);
  zenith = mix(rgb(0x3F7BD0), rgb(0x8FA9C8), overcast);
  haze = mix(rgb(0xC9DAEA), rgb(0xE2DDD6), 8 * warmth * overcast);
}

Colour Weather::light_on_wall(Vec2 normal) const {
  const auto facing = static_cast<float>(dot(normal, sun));
  return light(0.9F * std::max(facing, 0.0F) + 0.1F * facing);
}

}  // namespace rulenav
