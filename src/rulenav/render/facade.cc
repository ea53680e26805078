#include "rulenav/render/facade.h"

#include "rulenav/render/hash_random.h"

namespace rulenav {
namespace {

constexpr std::array kBricks{rgb(0x9A5240), rgb(0xA9684C), rgb(0x7C4A3E),
                             rgb(0xB98E66), rgb(0x6C5750), rgb(0xC4A67E)};
constexpr std::array kRenders{rgb(0xDDD3BD), rgb(0xC9C6BF), rgb(0xE6E1D6), rgb(0xD9BD8C),
                              rgb(0xA9B4B2), rgb(0xC99F8E), rgb(0x8F969E), rgb(0xB7BE9F)};
constexpr std::array kTrims{rgb(0xEAE6DC), rgb(0xD5CDBB), rgb(0x3A3A3C), rgb(0x39493F)};

}  // namespace

Facade::Facade(const Building& building, int side, const Weather& weather, bool with_lettering)
    : wall(building.wall(side)),
      key(building.key + side),
      length(static_cast<float>((wall.end - wall.start).length())),
      height(static_cast<float>(building.height)),
      light(weather.light_on_wall(wall.normal())),
      has_lettering(with_lettering) {
  HashRandom random(building.key, 2);
  const bool is_office = random.chance(height > 22 ? 0.5 : 0.08);
  is_brick = !is_office && random.chance(0.55);
  stone = is_brick ? random.pick(kBricks) : random.pick(kRenders);
  stone *= random.uniform(0.85, 1.05);
  trim = random.pick(kTrims);
  glass = mix(rgb(0x252B33), rgb(0x5F7F9A), random.uniform(0, is_office ? 1 : 0.5));
  fascia = random.pick(kFascias);
  has_shop = random.chance(0.65) && length > 3.5F;
  has_bands = random.chance(0.35);
  bay = length / std::max(1.0F, std::round(length / random.uniform(1.8, 3)));
  const float upper = height - kGroundFloor - 0.7F;
  storey = std::max(2.6F, upper / std::max(1.0F, std::round(upper / random.uniform(2.9, 3.6))));
  window_width = is_office ? 0.88F : random.uniform(0.36, 0.6);
  window_height = is_office ? 0.68F : random.uniform(0.46, 0.62);
}

unsigned Facade::dots_of_name(int line) const {
  constexpr std::array kSides{0b11111U, 0b11111U, 0b01110U, 0b11101U, 0b10001U, 0b01111U};
  constexpr std::array kMiddles{0b10101U, 0b10001U, 0b10100U, 0b00100U, 0b00001U, 0b11111U};
  if (line % 4 == 3 || HashRandom(key + 1, line / 4).chance(0.14)) return 0;
  return HashRandom(key, line).pick(line % 4 == 1 ? kMiddles : kSides);
}

}  // namespace rulenav
