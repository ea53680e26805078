// Fixed-point numbers of 16 bits. Twice as many fit a vector as floats would, and every processor
// rounds them alike. See render/simd/lanes-inl.h for the guard.

#if defined(RULENAV_SHORTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_SHORTS_INL_H
#undef RULENAV_SHORTS_INL_H
#else
#define RULENAV_SHORTS_INL_H
#endif

#include <hwy/highway.h>

#include <opencv2/core.hpp>

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<std::int16_t> kShorts;
inline constexpr int kAtOnce = hn::MaxLanes(kShorts);
using Shorts = hn::Vec<decltype(kShorts)>;

/// A factor from -1 to 1 in each lane, for MulFixedPoint15.
HWY_INLINE Shorts fractions(double factor) {
  return hn::Set(kShorts, cv::saturate_cast<std::int16_t>(factor * 32768));
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
