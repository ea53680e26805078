#if defined(RULENAV_PROP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_PROP_INL_H
#undef RULENAV_PROP_INL_H
#else
#define RULENAV_PROP_INL_H
#endif

#include <ranges>

#include "rulenav/render/simd/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

/// As Texture::Line, for each lane.
class TextureLines {
 public:
  TextureLines(const Texture& texture, Floats across, Floats pixels) : texels_(texture.texels()) {
    Floats start;
    Floats width;
    // From the coarsest, so that the finest that fits is kept.
    for (const Texture::Level& level : std::views::reverse(texture.levels())) {
      const Choice fits = 1.5 * pixels >= (&level == &texture.levels().back() ? 0 : level.height);
      if (!any(fits)) break;
      start = where(fits, level.start, start);
      width = where(fits, level.width, width);
      height_ = where(fits, level.height, height_);
    }
    const Floats x = clamp(across * width - 0.5, 0, width - 1);
    left_ = start + floor(x) * height_;
    right_ = start + min(floor(x) + 1, width - 1) * height_;
    share_ = x - floor(x);
  }

  /// Sets the premultiplied colours and their opacity, unless it finds that all lanes are clear.
  HWY_INLINE bool sample(Floats down, Colours& colours, Floats& opacity) const {
    const Floats y = clamp(down * height_ - 0.5, 0, height_ - 1.001);
    Integers top_left;
    Integers foot_left;
    Integers top_right;
    Integers foot_right;
    fetch(left_ + floor(y), top_left, foot_left);
    fetch(right_ + floor(y), top_right, foot_right);
    if (!any(byte_of<3>(hn::Or(hn::Or3(top_left, top_right, foot_left), foot_right)) > 0))
      return false;
    const auto channel = [&]<int Index> HWY_ATTR {
      const Floats top = between(byte_of<Index>(top_left), byte_of<Index>(top_right), share_);
      const Floats foot = between(byte_of<Index>(foot_left), byte_of<Index>(foot_right), share_);
      return between(top, foot, y - floor(y));
    };
    colours = {channel.operator()<0>(), channel.operator()<1>(), channel.operator()<2>()};
    opacity = channel.operator()<3>() * (1.0 / 255);
    return true;
  }

 private:
  /// A texel and the one below it lie together, and are fetched as one.
  HWY_INLINE void fetch(Floats index, Integers& top, Integers& foot) const {
    constexpr hn::ScalableTag<std::int64_t> kPairs;
    const auto* pairs = reinterpret_cast<const std::int64_t*>(texels_);
    const Integers offsets = hn::ShiftLeft<2>(integers(index));
    const Integers low = hn::BitCast(
        kIntegers, hn::GatherOffset(kPairs, pairs, hn::PromoteLowerTo(kPairs, offsets)));
    const Integers high = hn::BitCast(
        kIntegers, hn::GatherOffset(kPairs, pairs, hn::PromoteUpperTo(kPairs, offsets)));
    top = hn::ConcatEven(kIntegers, high, low);
    foot = hn::ConcatOdd(kIntegers, high, low);
  }
  static HWY_INLINE Floats between(Floats a, Floats b, Floats share) { return a + share * (b - a); }

  const std::int32_t* texels_;
  Floats left_;
  Floats right_;
  Floats share_;
  Floats height_;
};

/// Draws it on these lanes. One that `is_long`, such as a van's side, has a depth for each column.
inline void draw_prop(const Strip& strip, Choice lanes, const Cutout& prop, bool is_long,
                      const Weather& weather) {
  const Vec2 start = prop.left - strip.eye.position;
  const Vec2 span = prop.right - prop.left;
  const double metres = (start + 0.5 * span).length();
  const Floats slant = strip.cross(span);
  Floats distance = cross(start, span) / slant;
  lanes = lanes & (distance > 0.05) & (distance < 1e4);
  distance = where(lanes, distance, 1);
  const Floats high = strip.y_of_slope((prop.top - strip.eye.height) / distance);
  const Floats low = strip.y_of_slope((prop.bottom - strip.eye.height) / distance);
  const Floats top = round(clamp(high, 0, strip.height));
  const Floats bottom = round(clamp(low, 0, strip.height));
  const cv::Range rows = strip.rows_of(lanes & (top < bottom), top, bottom);
  if (rows.empty()) return;

  const TextureLines lines(*prop.texture, where(lanes, 0 - strip.cross(start) / slant, 0),
                           low - high);
  const Floats offset = (prop.top - strip.eye.height) / (prop.top - prop.bottom);
  const Floats scale = distance / (prop.top - prop.bottom);
  const Floats steps = depth_steps(is_long ? distance : metres);
  const Colours light = scaled(weather.light(0.4), 1 - haziness(metres));
  const Colours haze = scaled(weather.haze, haziness(metres));
  Colours colours = Colour{};
  Floats opacity;
  for (int y = rows.start; y < rows.end; ++y) {
    Strip::Row& pixels = strip.rows[y];
    Choice shown = lanes & (top <= y) & (bottom > y) & (pixels.depth >= steps);
    if (!any(shown) || !lines.sample(offset - scale * strip.slope(y), colours, opacity)) continue;
    shown = shown & (opacity > 0);
    pixels.colours =
        where(shown, colours * light + blend(pixels.colours, haze, opacity), pixels.colours);
    pixels.depth = where(shown & (opacity > 0.5), steps, pixels.depth);
  }
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
