#include "rulenav/camera/simd/levels.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rulenav/camera/simd/levels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void look_up(const std::uint8_t* from, const std::uint8_t* table, int count, std::uint8_t* to) {
  constexpr hn::ScalableTag<std::uint8_t> kLevels;
  constexpr int kAtOnce = hn::MaxLanes(kLevels);
  int i = 0;
  // One instruction looks among 16 entries. With narrow vectors, 16 of them are no gain.
  for (; kAtOnce > 16 && i + kAtOnce <= count; i += kAtOnce) {
    const auto levels = hn::LoadU(kLevels, from + i);
    const auto low = hn::And(levels, hn::Set(kLevels, 15));
    const auto high = hn::ShiftRight<4>(levels);
    auto found = hn::Zero(kLevels);
    for (std::uint8_t part = 0; part < 16; ++part) {
      found = hn::IfThenElse(high == hn::Set(kLevels, part),
                             hn::TableLookupBytes(hn::LoadDup128(kLevels, table + 16Z * part), low),
                             found);
    }
    hn::StoreU(found, kLevels, to + i);
  }
  for (; i < count; ++i) to[i] = table[from[i]];
}

/// The compiler vectorises these loops.
void bin_row(const Image& picture, int top, int side, std::span<std::uint32_t> sums,
             std::span<std::uint8_t> means) {
  std::uint32_t* __restrict down = sums.data();
  const std::size_t count = side * means.size();
  std::uint32_t* __restrict across = down + count;
  std::fill_n(down, 2 * count, 0);
  for (int y = top; y < top + side; ++y) {
    const std::uint8_t* row = picture.ptr(y);
    for (std::size_t i = 0; i < count; ++i) down[i] += row[i];
  }
  const std::size_t starts = count - 3UZ * (side - 1);
  for (std::size_t x = 0; std::cmp_less(x, side); ++x) {
    for (std::size_t i = 0; i < starts; ++i) across[i] += down[i + 3 * x];
  }
  constexpr unsigned kBits = 23;
  const std::uint32_t share = (1U << kBits) / (side * side);
  for (std::size_t i = 0; i < starts; ++i)
    across[i] = (across[i] * share + (1U << (kBits - 1))) >> kBits;
  for (std::size_t i = 0; i < means.size(); i += 3) {
    for (const std::size_t colour : {0, 1, 2})
      means[i + colour] = static_cast<std::uint8_t>(across[side * i + colour]);
  }
}

/// Keeps `heap` the largest values so far, with the least of them first.
void keep_largest(std::span<const float> values, std::vector<float>& heap) {
  constexpr hn::ScalableTag<float> kValues;
  constexpr std::size_t kAtOnce = hn::MaxLanes(kValues);
  for (std::size_t i = 0; i < values.size(); i += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, values.size() - i);
    if (hn::AllFalse(kValues, hn::LoadN(kValues, &values[i], count) > hn::Set(kValues, heap[0])))
      continue;
    for (const float value : values.subspan(i, count)) {
      if (value <= heap[0]) continue;
      std::ranges::pop_heap(heap, std::greater());
      heap.back() = value;
      std::ranges::push_heap(heap, std::greater());
    }
  }
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rulenav {

HWY_EXPORT(look_up);
HWY_EXPORT(bin_row);
HWY_EXPORT(keep_largest);

float largest_but(std::span<const float> values, std::size_t count) {
  std::vector<float> heap(count + 1);
  HWY_DYNAMIC_DISPATCH(keep_largest)(values, heap);
  return heap[0];
}

Image toned(const Image& picture, std::span<const std::uint8_t, 256> table, cv::Size size) {
  Image result(size);
  for (int y = 0; y < size.height; ++y) {
    HWY_DYNAMIC_DISPATCH(look_up)
    (picture.ptr(std::min(y, picture.rows - 1)), table.data(), 3 * picture.cols, result.ptr(y));
    std::fill(result[y] + picture.cols, result[y] + size.width, result(y, picture.cols - 1));
  }
  return result;
}

Image binned(const Image& picture, int side) {
  Image result(picture.rows / side, picture.cols / side);
  std::vector<std::uint32_t> sums(6UZ * picture.cols);
  for (int y = 0; y < result.rows; ++y) {
    HWY_DYNAMIC_DISPATCH(bin_row)
    (picture, side * y, side, sums, {result.ptr(y), 3UZ * result.cols});
  }
  return result;
}

}  // namespace rulenav
#endif
