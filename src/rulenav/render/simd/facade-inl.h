#if defined(RULENAV_FACADE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_FACADE_INL_H
#undef RULENAV_FACADE_INL_H
#else
#define RULENAV_FACADE_INL_H
#endif

#include "rulenav/render/facade.h"
#include "rulenav/render/hash_random.h"
#include "rulenav/render/simd/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

/// Paints heights on the columns of one wall, with the light and haze that they have there.
class FacadePainter {
 public:
  /// The columns meet the wall `distance` away. Rows from `hidden_from` down are left alone.
  FacadePainter(const Strip& strip, const Facade& facade, const Weather& weather, Floats distance,
                Floats hidden_from)
      : strip_(strip),
        facade_(facade),
        grain_(weather.grain),
        lanes_(hidden_from > 0),
        distance_(where(lanes_, distance, 1)),
        inverse_distance_(1 / distance_),
        hidden_from_(hidden_from),
        light_(scaled(facade.light, 1 - haziness(distance_))),
        haze_(scaled(weather.haze, haziness(distance_))) {
    const Vec2 rightwards = (1 / facade.length) * (facade.wall.end - facade.wall.start);
    along_ = abs(distance_ * strip.dot(rightwards) -
                 dot(facade.wall.start - strip.eye.position, rightwards));
    blur_ = distance_ * strip.radians / max(abs(strip.cross(rightwards)), 0.02);
  }

  void draw() const {
    draw_stone();
    draw_windows();
    paint(facade_.height - 0.35, facade_.height, facade_.trim);
    paint(facade_.height - 0.6, facade_.height - 0.35, Colour{}, 0.3);
    if (!any(y_of(Facade::kGroundFloor) < hidden_from_)) return;
    paint(0, 0.5, 0.6F * mix(facade_.stone, rgb(0x999999), 0.6));
    if (facade_.has_shop) draw_shop();
    paint(0, 0.12, Colour{}, 0.35);
  }

 private:
  HWY_INLINE Floats y_of(Floats height) const {
    return min(strip_.y_of(height, inverse_distance_), hidden_from_);
  }
  HWY_INLINE Colours lit(const Colours& colours) const { return colours * light_ + haze_; }
  /// How much of each column lies between two places along the wall.
  HWY_INLINE Floats within(Floats from, Floats to) const {
    return coverage(along_, from, to, blur_);
  }
  /// And in a window that takes this share of each bay.
  HWY_INLINE Floats in_window(double width) const {
    return stripes(along_ / facade_.bay + (width / 2 - 0.5), width, blur_ / facade_.bay);
  }
  void paint(Floats bottom, Floats top, const Colours& colours, Floats opacity = 1) const {
    strip_.fill(y_of(top), y_of(bottom), lit(colours), opacity);
  }
  double shift() const { return static_cast<double>(facade_.key % Noise::kPeriod); }

  void draw_stone() const {
    const Floats top = y_of(facade_.height);
    const Floats bottom = y_of(0);
    const Colours stone =
        lit(scaled(facade_.stone, 1 + 0.05 * noise_at(grain_, 3 * along_, shift())));
    // Single bricks and blocks, for as long as a pixel is smaller than one.
    const double course = facade_.is_brick ? 0.11 : 0.45;
    const Floats contrast = (facade_.is_brick ? 0.26 : 0.08) *
                            unit_clamp(1.2 - (distance_ * strip_.radians + blur_ / 3) / course);
    const bool has_blocks = any(lanes_ & (contrast > 0));
    const Floats across = along_ / (2.4 * course) + shift();
    const Floats courses_a_slope = distance_ / course;
    const Floats steps = depth_steps(distance_);
    const cv::Range rows = strip_.rows_of(top < bottom, top, bottom);
    const Floats eye_level = strip_.eye.height / course;
    Floats last_row = 1e9;
    Colours colours = stone;
    for (int y = rows.start; y < rows.end; ++y) {
      const Floats row = floor(eye_level + courses_a_slope * strip_.slope(y));
      if (has_blocks && any(lanes_ & (row < last_row))) {
        const Floats block = floor(across + (0.5 * row - floor(0.5 * row)));
        colours = scaled(stone, 1 + contrast * noise_on_grid(grain_, 7 * block, 5 * row));
        last_row = row;
      }
      Strip::Row& pixels = strip_.rows[y];
      const Floats share = Strip::share_of(y, top, bottom);
      pixels.colours = blend(pixels.colours, colours, share);
      pixels.depth = where((share > 0) & (top < y + 0.5), steps, pixels.depth);
    }
  }

  void draw_windows() const {
    const Floats bays = floor(along_ / facade_.bay);
    const Floats frame = in_window(facade_.window_width + 0.14 / facade_.bay);
    const Floats pane = in_window(facade_.window_width) - in_window(0.06 / facade_.bay);
    const int storeys =
        static_cast<int>((facade_.height - Facade::kGroundFloor - 0.6F) / facade_.storey);
    for (int storey = facade_.has_shop ? 0 : -1; storey < storeys; ++storey) {
      const double floor = Facade::kGroundFloor + 1.0 * storey * facade_.storey;
      if (facade_.has_bands && storey >= 0) paint(floor - 0.1, floor + 0.1, facade_.trim, 0.7);
      const double sill = floor + 0.22 * facade_.storey;
      const double lintel = sill + facade_.window_height * facade_.storey;
      const Choice shown = (frame > 0.01) & (y_of(lintel + 0.1) < y_of(sill - 0.22));
      if (!any(shown)) continue;
      Floats shade;
      Floats blind;
      for_each_number(bays, shown, [&](int bay, Choice lanes) HWY_ATTR {
        HashRandom random(facade_.key, 64 * storey + bay);
        shade = where(lanes, random.uniform(0.6, 1.35), shade);
        if (random.chance(0.35)) blind = where(lanes, random.uniform(0.3, 1.1), blind);
      });
      const Floats glass = where(shown, pane, 0);
      paint(sill - 0.22, sill - 0.1, Colour{}, 0.25 * frame);
      paint(sill - 0.1, lintel + 0.1, facade_.trim, frame);
      paint(sill, lintel, scaled(facade_.glass, shade), glass);
      paint(lintel - blind, lintel, rgb(0xBDB8AA), 0.7 * glass);
      paint(lintel - 0.12, lintel, Colour{}, 0.45 * glass);
    }
  }

  void draw_shop() const {
    HashRandom random(facade_.key, -1);
    const Floats front = within(0.45, facade_.length - 0.45);
    const double door = random.uniform(0.6, facade_.length - 1.8F);
    const Floats pane = front * stripes(along_ / facade_.bay - 0.02, 0.96, blur_ / facade_.bay);
    paint(0.1, 2.95, 0.5F * facade_.fascia, front);
    paint(0.6, 2.8, scaled(facade_.glass, 0.9 + 0.7 * noise_at(grain_, 2 * along_, shift())), pane);
    Colours goods = Colour{};
    Floats piled_to;
    for_each_number(floor(along_ / 0.55), lanes_, [&](int pile, Choice lanes) HWY_ATTR {
      HashRandom stock(facade_.key + 2, pile);
      if (!stock.chance(0.5)) return;
      goods = where(lanes, stock.pick(Facade::kFascias), goods);
      piled_to = where(lanes, stock.uniform(0.9, 1.9), piled_to);
    });
    paint(0.6, piled_to, goods, 0.35 * pane);
    paint(0.05, 2.4, 0.6F * facade_.trim, within(door, door + 1.1));
    paint(0.9, 2.25, 0.6F * facade_.glass, within(door + 0.14, door + 0.96));
    paint(2.5, 2.95, Colour{}, 0.35 * front);
    paint(2.95, 3.75, facade_.fascia, front);
    if (facade_.has_lettering)
      draw_name(std::min(random.uniform(1, 2.6), facade_.length / 2 - 0.8F));
  }

  void draw_name(double half_width) const {
    constexpr double kDot = 0.09;
    constexpr double kTop = 3.57;
    const Floats name = within(facade_.length / 2 - half_width, facade_.length / 2 + half_width);
    const Colour ink = facade_.fascia[1] > 150 ? rgb(0x28282C) : rgb(0xF2EEE2);
    const Floats crisp = unit_clamp(2 - blur_ / kDot);
    paint(kTop - 5 * kDot, kTop, ink, 0.45 * name * (1 - crisp));
    const Choice legible = lanes_ & (name * crisp > 0);
    if (!any(legible)) return;
    Floats dots;
    for_each_number(floor(along_ / kDot), legible, [&](int line, Choice lanes) HWY_ATTR {
      dots = where(lanes, facade_.dots_of_name(line), dots);
    });
    for (int row = 0; row < 5; ++row) {
      const Floats dot(hn::And(hn::ShiftRightSame(integers(dots), 4 - row), hn::Set(kIntegers, 1)));
      paint(kTop - (row + 1) * kDot, kTop - row * kDot, ink, dot * name * crisp);
    }
  }

  const Strip& strip_;
  const Facade& facade_;
  const Noise& grain_;
  Choice lanes_;
  Floats distance_;
  Floats inverse_distance_;
  Floats hidden_from_;
  Colours light_;
  Colours haze_;
  Floats along_;  ///< Metres from the wall's left end.
  Floats blur_;   ///< Metres of wall in a column.
};

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
