#include "rulenav/sensors/simd/air.h"

#include "rulenav/panoramas/pictures.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rulenav/sensors/simd/air.cc"
#include <hwy/foreach_target.h>

#include "rulenav/sensors/simd/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

/// The levels of one colour, for twice as many pixels as Shorts holds.
using Levels = hn::Vec<hn::ScalableTag<std::uint8_t>>;

/// Close to exp(-x), as a fraction. `sixteenth` is that of x.
HWY_INLINE Shorts decay(Shorts sixteenth) {
  Shorts power = fractions(1.0 / 6);
  for (const double term : {0.5, 1.0, 1.0})
    power = fractions(term) - hn::MulFixedPoint15(sixteenth, power);
  for (int i = 0; i < 4; ++i) power = hn::MulFixedPoint15(power, power);
  return power;
}

/// A Tone of one colour. Its gain is a fraction, and its veil is in sixty-fourths of a level.
struct alignas(sizeof(Shorts)) Channel {
  Shorts gain;
  Shorts veil;
};

HWY_INLINE Channel channel_of(const Tone& tone, int colour) {
  return {fractions(tone.gain[colour]),
          hn::Set(kShorts, static_cast<std::int16_t>(cvRound(64 * tone.veil[colour])))};
}

/// What is `open` is sky or ground, and has the row's own tone.
void tone_row(const Air& air, const Tone& open, const std::uint8_t* steps, std::uint8_t* pixels,
              int width) {
  constexpr hn::ScalableTag<std::uint8_t> kWhole;
  const Shorts rate = fractions(256 * kMetresPerDepthStep / (16 * air.metres));
  std::array<std::array<Channel, 3>, 3> colours;
  for (int i = 0; i < 3; ++i)
    colours[i] = {channel_of(air.far, i), channel_of(air.near, i), channel_of(open, i)};
  for (int x = 0; x < width; x += 2 * kAtOnce) {
    std::array<std::uint8_t, 6UZ * kAtOnce> spare;
    const int count = std::min(2 * kAtOnce, width - x);
    std::uint8_t* own = count == 2 * kAtOnce ? pixels + 3Z * x : spare.data();
    if (own == spare.data())
      std::fill(std::copy_n(pixels + 3Z * x, 3 * count, spare.begin()), spare.end(), 0);
    const Levels depth = hn::LoadN(kWhole, steps + x, count);
    const Shorts low = hn::PromoteLowerTo(kShorts, depth);
    const Shorts high = hn::PromoteUpperTo(kShorts, depth);
    const Shorts low_nearness = decay(hn::MulFixedPoint15(hn::ShiftLeft<7>(low), rate));
    const Shorts high_nearness = decay(hn::MulFixedPoint15(hn::ShiftLeft<7>(high), rate));
    const auto toned = [&](Levels levels, const std::array<Channel, 3>& tones) HWY_ATTR {
      const auto half = [&](Shorts level, Shorts step, Shorts nearness) HWY_ATTR {
        const auto pick = [&](Shorts Channel::* part) HWY_ATTR {
          const Shorts far = tones[0].*part;
          return hn::IfThenElse(step == hn::Set(kShorts, 255), tones[2].*part,
                                far + hn::MulFixedPoint15(tones[1].*part - far, nearness));
        };
        return hn::ShiftRight<6>(
            hn::MulFixedPoint15(hn::ShiftLeft<6>(level), pick(&Channel::gain)) +
            pick(&Channel::veil) + hn::Set(kShorts, 32));
      };
      return hn::OrderedDemote2To(kWhole,
                                  half(hn::PromoteLowerTo(kShorts, levels), low, low_nearness),
                                  half(hn::PromoteUpperTo(kShorts, levels), high, high_nearness));
    };
    Levels blue;
    Levels green;
    Levels red;
    hn::LoadInterleaved3(kWhole, own, blue, green, red);
    hn::StoreInterleaved3(toned(blue, colours[0]), toned(green, colours[1]), toned(red, colours[2]),
                          kWhole, own);
    if (own == spare.data()) std::copy_n(spare.data(), 3 * count, pixels + 3Z * x);
  }
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rulenav {

HWY_EXPORT(tone_row);

void apply_air(const Air& air, const Tone& open, const std::uint8_t* steps, std::uint8_t* pixels,
               int width) {
  HWY_DYNAMIC_DISPATCH(tone_row)(air, open, steps, pixels, width);
}

}  // namespace rulenav
#endif
