// Arithmetic on as many floats at once as the processor takes. Highway includes each `-inl.h` once
// for every instruction set, hence their guards.
//
// A picture must not depend on the instruction set. So use only operations that IEEE 754 rounds
// exactly, with no fused multiply-add, and let no lane's value depend on another's: a shortcut that
// all lanes take must give the very bits that the long way does.

#if defined(RULENAV_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_LANES_INL_H
#undef RULENAV_LANES_INL_H
#else
#define RULENAV_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <numbers>

#include "rulenav/artwork/cutout.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<std::int32_t> kIntegers;
inline constexpr hn::Rebind<std::uint8_t, hn::ScalableTag<float>> kBytes;
inline constexpr int kLanes = hn::MaxLanes(kFloats);

using Integers = hn::Vec<decltype(kIntegers)>;
using Bytes = hn::Vec<decltype(kBytes)>;
/// Some of the lanes.
using Choice = hn::Mask<decltype(kFloats)>;

/// One float in each lane. A plain float converts to it. The alignment is stated for code that is
/// compiled for no particular instruction set, such as std::vector's. Clang compiles implicit
/// constructors so too, so initialise a struct of these with braces.
struct alignas(kLanes * sizeof(float)) Floats {
  Floats() : raw(hn::Zero(kFloats)) {}
  HWY_INLINE Floats(double value) : raw(hn::Set(kFloats, static_cast<float>(value))) {}
  HWY_INLINE Floats(hn::Vec<decltype(kFloats)> values) : raw(values) {}
  HWY_INLINE explicit Floats(Integers values) : raw(hn::ConvertTo(kFloats, values)) {}
  HWY_INLINE explicit Floats(Bytes values) : Floats(hn::PromoteTo(kIntegers, values)) {}

  hn::Vec<decltype(kFloats)> raw;
};

HWY_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Choice operator<(Floats a, Floats b) { return hn::Lt(a.raw, b.raw); }
HWY_INLINE Choice operator>(Floats a, Floats b) { return hn::Gt(a.raw, b.raw); }
HWY_INLINE Choice operator<=(Floats a, Floats b) { return hn::Le(a.raw, b.raw); }
HWY_INLINE Choice operator>=(Floats a, Floats b) { return hn::Ge(a.raw, b.raw); }
HWY_INLINE Choice operator&(Choice a, Choice b) { return hn::And(a, b); }
HWY_INLINE Floats min(Floats a, Floats b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Floats max(Floats a, Floats b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) {
  return min(max(value, low), high);
}
HWY_INLINE Floats unit_clamp(Floats value) { return clamp(value, 0, 1); }
HWY_INLINE Floats abs(Floats value) { return hn::Abs(value.raw); }
HWY_INLINE Floats sqrt(Floats value) { return hn::Sqrt(value.raw); }
HWY_INLINE Floats floor(Floats value) { return hn::Floor(value.raw); }
HWY_INLINE Floats round(Floats value) { return hn::Round(value.raw); }

HWY_INLINE bool any(Choice lanes) { return !hn::AllFalse(kFloats, lanes); }
HWY_INLINE Floats where(Choice lanes, Floats there, Floats elsewhere) {
  return hn::IfThenElse(lanes, there.raw, elsewhere.raw);
}
HWY_INLINE float lowest(Floats values) { return hn::ReduceMin(kFloats, values.raw); }
HWY_INLINE float highest(Floats values) { return hn::ReduceMax(kFloats, values.raw); }

HWY_INLINE Floats load(const float* values) { return hn::LoadU(kFloats, values); }
HWY_INLINE Floats load(const std::uint8_t* values) { return Floats(hn::LoadU(kBytes, values)); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values.raw, kFloats, to); }
/// The values must be whole, and fit.
HWY_INLINE Integers integers(Floats values) { return hn::ConvertInRangeTo(kIntegers, values.raw); }
/// Rounded, and kept from 0 to 255.
HWY_INLINE Bytes bytes(Floats values) { return hn::DemoteTo(kBytes, hn::NearestInt(values.raw)); }
/// One of the four bytes of each word, the lowest first.
template <int Index>
HWY_INLINE Floats byte_of(Integers words) {
  return Floats(hn::And(hn::ShiftRight<8 * Index>(words), hn::Set(kIntegers, 255)));
}

/// Within 0.00001 radians: Abramowitz and Stegun, 4.4.47.
HWY_INLINE Floats atan(Floats slope) {
  const Choice steep = abs(slope) > 1;
  const Floats x = where(steep, 1 / abs(slope), abs(slope));
  const Floats xx = x * x;
  const Floats angle =
      x * (0.999866 + xx * (xx * (0.180141 + xx * (0.0208351 * xx - 0.085133)) - 0.3302995));
  return hn::CopySign(where(steep, std::numbers::pi / 2 - angle, angle).raw, slope.raw);
}

/// Calls `visit(number, lanes)` for each whole number that these lanes hold, with those that do.
HWY_INLINE void for_each_number(Floats numbers, Choice lanes, const auto& visit) {
  while (any(lanes)) {
    const float number = lowest(where(lanes, numbers, 1e9));
    visit(static_cast<int>(number), lanes & (numbers <= number));
    lanes = lanes & (numbers > number);
  }
}

/// One colour in each lane, from 0 to 255.
struct Colours {
  HWY_INLINE Colours(Floats b, Floats g, Floats r) : blue(b), green(g), red(r) {}
  HWY_INLINE Colours(Colour colour) : blue(colour[0]), green(colour[1]), red(colour[2]) {}

  Floats blue;
  Floats green;
  Floats red;
};

HWY_INLINE Colours operator+(const Colours& a, const Colours& b) {
  return {a.blue + b.blue, a.green + b.green, a.red + b.red};
}
HWY_INLINE Colours operator*(const Colours& a, const Colours& b) {
  return {a.blue * b.blue, a.green * b.green, a.red * b.red};
}
HWY_INLINE Colours scaled(const Colours& colours, Floats factor) {
  return colours * Colours(factor, factor, factor);
}
/// Exact at a `share` of 0, and of 1.
HWY_INLINE Colours blend(const Colours& from, const Colours& to, Floats share) {
  return scaled(from, 1 - share) + scaled(to, share);
}
HWY_INLINE Colours where(Choice lanes, const Colours& there, const Colours& elsewhere) {
  return {where(lanes, there.blue, elsewhere.blue), where(lanes, there.green, elsewhere.green),
          where(lanes, there.red, elsewhere.red)};
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
