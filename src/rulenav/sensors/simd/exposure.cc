#include "rulenav/sensors/simd/exposure.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rulenav/sensors/simd/exposure.cc"
#include <hwy/foreach_target.h>

#include "rulenav/sensors/simd/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

inline constexpr hn::Rebind<std::uint8_t, hn::ScalableTag<std::int16_t>> kLevels;
/// A level of the picture is 2 to this power.
inline constexpr int kLevelBits = 6;

/// A row's values, three to a pixel. A loop over them may overrun its end by a vector.
class Values {
 public:
  /// With `margin` more pixels on each side.
  Values(int pixels, int margin)
      : margin_(3 * margin), count_(3 * pixels), values_(count_ + 2 * margin_ + kAtOnce + 3) {}

  std::int16_t* data() { return values_.data() + margin_; }
  void repeat_ends() {
    for (int i = 0; i < margin_; ++i) {
      data()[-1 - i] = data()[2 - i];
      data()[count_ + i] = data()[count_ + i - 3];
    }
  }

 private:
  int margin_;
  int count_;
  std::vector<std::int16_t> values_;
};

/// Calls `work(first, count)` for each vector's worth. All but the last are whole.
HWY_INLINE void for_each_vector(int count, const auto& work) {
  int i = 0;
  for (; i + kAtOnce <= count; i += kAtOnce) work(i, kAtOnce);
  if (i < count) work(i, count - i);
}

/// The row of the source at `y`, between two of its own.
inline void read_row(const Image& source, double y, std::int16_t* row) {
  y = std::clamp(y, 0.0, source.rows - 1.0);
  const std::uint8_t* upper = source.ptr(cvFloor(y));
  const std::uint8_t* lower = source.ptr(cvCeil(y));
  const Shorts share = fractions(y - cvFloor(y));
  for_each_vector(3 * source.cols, [&](int i, int count) HWY_ATTR {
    const auto load = [&](const std::uint8_t* from) HWY_ATTR {
      return hn::ShiftLeft<kLevelBits>(hn::PromoteTo(
          kShorts, count == kAtOnce ? hn::LoadU(kLevels, from) : hn::LoadN(kLevels, from, count)));
    };
    const Shorts first = load(upper + i);
    hn::StoreU(first + hn::MulFixedPoint15(load(lower + i) - first, share), kShorts, row + i);
  });
}

/// The pixel `x` of `to` is `from` at `start + step * x`.
inline void stretch_row(const std::int16_t* from, int length, double start, double step, int width,
                        std::int16_t* to) {
  // In a longer run, the rounding of the drift would add up to something.
  constexpr int kLongestRun = 128;
  static constexpr auto kPixelOfValue = [] {
    std::array<std::int16_t, 3 * kLongestRun + kAtOnce> pixels{};
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<std::int16_t>(i / 3);
    return pixels;
  }();
  const double drift = step - 1;
  const double pixels_a_drift = 1 / std::max(std::abs(drift), 1e-9);
  // Shares are halved, so that one of just over 1 still fits.
  const Shorts growth = fractions(drift / 2);
  for (int x = 0; x < width;) {
    const double at = std::clamp(start + step * x, 0.0, length - 1.0);
    const int left = cvFloor(at);
    // For so many more pixels, the two rows keep in step.
    const double more =
        at != start + step * x ? 0 : (drift >= 0 ? left + 1 - at : at - left) * pixels_a_drift;
    const int run = 1 + std::max(std::min({static_cast<int>(more), length - 2 - left, width - 1 - x,
                                           kLongestRun - 1}),
                                 0);
    const Shorts first_share = fractions((at - left) / 2);
    for (int i = 0; i < 3 * run; i += kAtOnce) {
      const Shorts share = first_share + growth * hn::LoadU(kShorts, &kPixelOfValue[i]);
      const Shorts first = hn::LoadU(kShorts, from + 3Z * left + i);
      const Shorts change = hn::LoadU(kShorts, from + 3Z * left + i + 3) - first;
      hn::StoreU(first + hn::MulFixedPoint15(change + change, share), kShorts, to + 3Z * x + i);
    }
    x += run;
  }
}

/// `rows` are those of each tap, from one end of the kernel to the other.
inline void convolve_rows(std::span<const std::int16_t* const> rows, std::span<const float> weights,
                          int count, std::int16_t* to) {
  const std::size_t reach = weights.size() - 1;
  const Shorts own_weight = fractions(weights[0]);
  const std::int16_t* own = rows[reach];
  for (std::size_t tap = 1; tap <= reach; ++tap) {
    const Shorts weight = fractions(weights[tap]);
    const std::int16_t* before = rows[reach - tap];
    const std::int16_t* after = rows[reach + tap];
    for (int i = 0; i < count; i += kAtOnce) {
      const Shorts sum = tap == 1 ? hn::MulFixedPoint15(hn::LoadU(kShorts, own + i), own_weight)
                                  : hn::LoadU(kShorts, to + i);
      const Shorts pair = hn::LoadU(kShorts, before + i) + hn::LoadU(kShorts, after + i);
      hn::StoreU(sum + hn::MulFixedPoint15(pair, weight), kShorts, to + i);
    }
  }
}

inline void write_row(const std::int16_t* row, const Exposure& exposure,
                      const std::int16_t* normals, int values, std::uint8_t* pixels) {
  // In eighths of a level, which leaves room for a gain of 8.
  const Shorts gain = fractions(exposure.gain * 8 / (1 << kLevelBits));
  const Shorts noise = fractions(exposure.noise * 8 / Exposure::kUnitOfNormals);
  for_each_vector(values, [&](int i, int count) HWY_ATTR {
    const Shorts eighths = hn::MulFixedPoint15(hn::LoadU(kShorts, row + i), gain) +
                           hn::MulFixedPoint15(hn::LoadU(kShorts, normals + i), noise);
    const auto levels = hn::DemoteTo(kLevels, hn::ShiftRight<3>(eighths + hn::Set(kShorts, 4)));
    if (count == kAtOnce) {
      hn::StoreU(levels, kLevels, pixels + i);
    } else {
      hn::StoreN(levels, kLevels, pixels + i, count);
    }
  });
}

/// `normals` has the noise for each row.
void expose_rows(const Image& source, const Exposure& exposure,
                 std::span<const std::int16_t* const> normals, Image& picture) {
  const int reach = static_cast<int>(exposure.blur.size()) - 1;
  const int taps = 2 * reach + 1;
  const int values = 3 * picture.cols;
  Values read(source.cols, 0);
  Values row(picture.cols, reach);
  // The latest rows, blurred across.
  std::vector<Values> ring(taps, Values(picture.cols, 0));
  std::vector<const std::int16_t*> across(taps);
  std::vector<const std::int16_t*> down(taps);
  for (int tap = 0; tap < taps; ++tap) across[tap] = row.data() + 3Z * (tap - reach);

  const cv::Matx33d& map = exposure.source_from_picture;
  for (int y = 0, ready = 0; y < picture.rows; ++y) {
    for (; ready <= std::min(y + reach, picture.rows - 1); ++ready) {
      const cv::Vec3d first = map * cv::Vec3d(0, ready, 1);
      const double depth = std::max(first[2], 1e-3);
      read_row(source, first[1] / depth, read.data());
      stretch_row(read.data(), source.cols, first[0] / depth, map(0, 0) / depth, picture.cols,
                  row.data());
      row.repeat_ends();
      convolve_rows(across, exposure.blur, values, ring[ready % taps].data());
    }
    for (int tap = 0; tap < taps; ++tap)
      down[tap] = ring[std::clamp(y + tap - reach, 0, picture.rows - 1) % taps].data();
    convolve_rows(down, exposure.blur, values, row.data());
    write_row(row.data(), exposure, normals[y], values, picture.ptr(y));
  }
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rulenav {

HWY_EXPORT(expose_rows);

Image expose(const Image& source, Exposure exposure) {
  // Each row takes its noise from somewhere in one table, which is far quicker than drawing it.
  constexpr int kTableSize = 1 << 17;
  static const cv::Mat1s kNormals = [] {
    cv::Mat1f normals(1, kTableSize);
    cv::RNG(1).fill(normals, cv::RNG::NORMAL, 0, 1);
    // Twice over, so that a row may begin anywhere.
    return cv::Mat1s(cv::repeat(cv::Mat1f(normals * Exposure::kUnitOfNormals), 1, 2));
  }();
  static_assert(3 * kMaxImageSide + HWY_MAX_BYTES < kTableSize);
  std::vector<const std::int16_t*> noise(exposure.size.height);
  for (const std::int16_t*& row : noise) row = kNormals[0] + exposure.grain.below(kTableSize);
  Image picture(exposure.size);
  HWY_DYNAMIC_DISPATCH(expose_rows)(source, exposure, noise, picture);
  return picture;
}

}  // namespace rulenav
#endif
