#include "rulenav/render/facade.h"

#include "rulenav/render/hash_random.h"

namespace rulenav {
namespace {

constexpr float kGroundFloor = 4;
constexpr std::array kBricks{rgb(0x9A5240), rgb(0xA9684C), rgb(0x7C4A3E),
                             rgb(0xB98E66), rgb(0x6C5750), rgb(0xC4A67E)};
constexpr std::array kRenders{rgb(0xDDD3BD), rgb(0xC9C6BF), rgb(0xE6E1D6), rgb(0xD9BD8C),
                              rgb(0xA9B4B2), rgb(0xC99F8E), rgb(0x8F969E), rgb(0xB7BE9F)};
constexpr std::array kTrims{rgb(0xEAE6DC), rgb(0xD5CDBB), rgb(0x3A3A3C), rgb(0x39493F)};
constexpr std::array kFascias{rgb(0xA3262A), rgb(0x1F4E8C), rgb(0x24603F), rgb(0x26262A),
                              rgb(0xD9A72C), rgb(0xE8E4DA), rgb(0x6A2D52), rgb(0xC75B22)};

/// One line of something like a letter of 3 by 5 dots, as bits from the top.
unsigned letter_line(std::uint64_t key, int letter, int line) {
  constexpr std::array kSides{0b11111U, 0b11111U, 0b01110U, 0b11101U, 0b10001U, 0b01111U};
  constexpr std::array kMiddles{0b10101U, 0b10001U, 0b10100U, 0b00100U, 0b00001U, 0b11111U};
  HashRandom random(key, 4 * letter + line);
  if (line == 3 || HashRandom(key + 1, letter).chance(0.14)) return 0;
  return line == 1 ? random.pick(kMiddles) : random.pick(kSides);
}

}  // namespace

/// Paints heights on one column of a wall, with the light and haze that they have there.
class Facade::Brush {
 public:
  Brush(const Facade& facade, const Scanline& scanline, double metres, float hidden_from)
      : line(scanline), distance(static_cast<float>(metres)), hidden_from_(hidden_from) {
    const Vec2 point = line.eye.position + metres * line.ray->direction;
    along = static_cast<float>((point - facade.wall_.start).length());
    const double slant = std::abs(dot(line.ray->direction, facade.wall_.normal()));
    blur = static_cast<float>(metres * line.ray->radians / std::max(slant, 0.02));
    const float haziness = Weather::haziness(distance);
    light_ = (1 - haziness) * facade.light_;
    haze_ = haziness * facade.weather_->haze();
  }

  float y_of(float height) const { return std::min(line.y_of(height, distance), hidden_from_); }
  Colour lit(Colour colour) const { return colour * light_ + haze_; }
  /// How much of the column lies between two places along the wall.
  float within(float from, float to) const { return coverage(along, from, to, blur); }

  void paint(float bottom, float top, Colour colour, float opacity = 1) const {
    if (opacity > 0.01F) line.fill(y_of(top), y_of(bottom), lit(colour), opacity);
  }

  const Scanline& line;
  float distance;
  float along;  ///< Metres from the wall's left end.
  float blur;   ///< Metres of wall in the column.

 private:
  float hidden_from_;
  Colour light_;
  Colour haze_;
};

Facade::Facade(const Building& building, int side, const Weather& weather, bool has_lettering)
    : weather_(&weather),
      wall_(building.wall(side)),
      key_(building.key + side),
      length_(static_cast<float>((wall_.end - wall_.start).length())),
      height_(static_cast<float>(building.height)),
      light_(weather.light_on_wall(wall_.normal())),
      has_lettering_(has_lettering) {
  HashRandom random(building.key, 2);
  const bool is_office = random.chance(height_ > 22 ? 0.5 : 0.08);
  is_brick_ = !is_office && random.chance(0.55);
  stone_ = is_brick_ ? random.pick(kBricks) : random.pick(kRenders);
  stone_ *= random.uniform(0.85, 1.05);
  trim_ = random.pick(kTrims);
  glass_ = mix(rgb(0x252B33), rgb(0x5F7F9A), random.uniform(0, is_office ? 1 : 0.5));
  fascia_ = random.pick(kFascias);
  has_shop_ = random.chance(0.65) && length_ > 3.5F;
  has_bands_ = random.chance(0.35);
  bay_ = length_ / std::max(1.0F, std::round(length_ / random.uniform(1.8, 3)));
  const float upper = height_ - kGroundFloor - 0.7F;
  storey_ = std::max(2.6F, upper / std::max(1.0F, std::round(upper / random.uniform(2.9, 3.6))));
  window_width_ = is_office ? 0.88F : random.uniform(0.36, 0.6);
  window_height_ = is_office ? 0.68F : random.uniform(0.46, 0.62);
}

void Facade::draw(const Scanline& line, double distance, float hidden_from) const {
  const Brush brush(*this, line, distance, hidden_from);
  draw_stone(brush);
  draw_windows(brush);
  brush.paint(height_ - 0.35F, height_, trim_);
  brush.paint(height_ - 0.6F, height_ - 0.35F, Colour{}, 0.3);
  if (brush.y_of(kGroundFloor) >= hidden_from) return;
  brush.paint(0, 0.5, 0.6F * mix(stone_, rgb(0x999999), 0.6));
  if (has_shop_) draw_shop(brush);
  brush.paint(0, 0.12, Colour{}, 0.35);
}

void Facade::draw_stone(const Brush& brush) const {
  const float top = brush.y_of(height_);
  const float bottom = brush.y_of(0);
  const Noise& grain = weather_->grain();
  const auto shift = static_cast<float>(key_ % 256);
  const Colour stone = brush.lit(stone_ * (1 + 0.05F * grain.at(3 * brush.along, shift)));
  brush.line.fill(top, bottom, stone);

  // Single bricks and blocks, for as long as a pixel is smaller than one.
  const float course = is_brick_ ? 0.11F : 0.45F;
  const float rise = brush.distance * brush.line.ray->radians / course;
  const float contrast =
      (is_brick_ ? 0.26F : 0.08F) * unit_clamp(1.2F - rise - brush.blur / course / 3);
  if (contrast <= 0) return;
  const float across = brush.along / (2.4F * course) + shift;
  const std::array<int, 2> block{whole_part(across), whole_part(across + 0.5F)};
  const float level = static_cast<float>(brush.line.eye.height) / course;
  const float scale = brush.distance / course;
  for (int y = static_cast<int>(top) + 1, end = static_cast<int>(bottom); y < end; ++y) {
    const int row = static_cast<int>(level + scale * brush.line.slope(y));
    brush.line.pixels[y] = stone * (1 + contrast * grain.nearest(7 * block[row & 1], 5 * row));
  }
}

void Facade::draw_windows(const Brush& brush) const {
  const int bay = static_cast<int>(brush.along / bay_);
  const auto columns = [&](float width) {
    return stripes(brush.along / bay_ - 0.5F + width / 2, width, brush.blur / bay_);
  };
  const float frame = columns(window_width_ + 0.14F / bay_);
  const float pane = columns(window_width_) - columns(0.06F / bay_);
  const int storeys = static_cast<int>((height_ - kGroundFloor - 0.6F) / storey_);
  for (int storey = has_shop_ ? 0 : -1; storey < storeys; ++storey) {
    const float floor = kGroundFloor + static_cast<float>(storey) * storey_;
    if (has_bands_ && storey >= 0) brush.paint(floor - 0.1F, floor + 0.1F, trim_, 0.7);
    if (frame < 0.01F) continue;
    const float sill = floor + 0.22F * storey_;
    const float lintel = sill + window_height_ * storey_;
    HashRandom random(key_, 64 * storey + bay);
    brush.paint(sill - 0.22F, sill - 0.1F, Colour{}, 0.25F * frame);
    brush.paint(sill - 0.1F, lintel + 0.1F, trim_, frame);
    brush.paint(sill, lintel, glass_ * random.uniform(0.6, 1.35), pane);
    if (random.chance(0.35))
      brush.paint(lintel - random.uniform(0.3, 1.1), lintel, rgb(0xBDB8AA), 0.7F * pane);
    brush.paint(lintel - 0.12F, lintel, Colour{}, 0.45F * pane);
  }
}

void Facade::draw_shop(const Brush& brush) const {
  HashRandom random(key_, -1);
  const float front = brush.within(0.45, length_ - 0.45F);
  const float door = random.uniform(0.6, length_ - 1.8F);
  const float in_door = brush.within(door, door + 1.1F);
  const float pane = front * stripes(brush.along / bay_ - 0.02F, 0.96, brush.blur / bay_);
  const float gleam = weather_->grain().at(2 * brush.along, static_cast<float>(key_ % 256));
  brush.paint(0.1, 2.95, 0.5F * fascia_, front);
  brush.paint(0.6, 2.8, glass_ * (0.9F + 0.7F * gleam), pane);
  HashRandom goods(key_ + 2, whole_part(brush.along / 0.55F));
  if (goods.chance(0.5)) {
    const Colour colour = goods.pick(kFascias);
    brush.paint(0.6, goods.uniform(0.9, 1.9), colour, 0.35F * pane);
  }
  brush.paint(0.05, 2.4, 0.6F * trim_, in_door);
  brush.paint(0.9, 2.25, 0.6F * glass_, brush.within(door + 0.14F, door + 0.96F));
  brush.paint(2.5, 2.95, Colour{}, 0.35F * front);
  brush.paint(2.95, 3.75, fascia_, front);
  if (!has_lettering_) return;

  constexpr float kDot = 0.09;
  const float half = std::min(random.uniform(1, 2.6), length_ / 2 - 0.8F);
  const float name = brush.within(length_ / 2 - half, length_ / 2 + half);
  const Colour ink = fascia_[1] > 150 ? rgb(0x28282C) : rgb(0xF2EEE2);
  const float crisp = unit_clamp(2 - brush.blur / kDot);
  brush.paint(3.57F - 5 * kDot, 3.57, ink, 0.45F * name * (1 - crisp));
  if (name * crisp == 0) return;
  const int dot = whole_part(brush.along / kDot);
  const unsigned bits = letter_line(key_, dot / 4, dot % 4);
  for (unsigned row = 0; row < 5; ++row) {
    const float top = 3.57F - static_cast<float>(row) * kDot;
    if (((bits << row) & 0b10000U) != 0) brush.paint(top - kDot, top, ink, name * crisp);
  }
}

}  // namespace rulenav
