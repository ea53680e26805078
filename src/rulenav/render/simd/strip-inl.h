#if defined(RULENAV_STRIP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RULENAV_STRIP_INL_H
#undef RULENAV_STRIP_INL_H
#else
#define RULENAV_STRIP_INL_H
#endif

#include "rulenav/panoramas/pictures.h"
#include "rulenav/render/simd/lanes-inl.h"
#include "rulenav/render/weather.h"

HWY_BEFORE_NAMESPACE();
namespace rulenav::HWY_NAMESPACE {

/// The share of a pixel, `blur` wide and centred `at`, that lies between `from` and `to`.
HWY_INLINE Floats coverage(Floats at, Floats from, Floats to, Floats blur) {
  return unit_clamp((min(at + 0.5 * blur, to) - max(at - 0.5 * blur, from)) / blur);
}

HWY_INLINE Floats striped_up_to(Floats end, Floats duty) {
  return floor(end) * duty + min(end - floor(end), duty);
}

/// The same for stripes that fill the first `duty` of each unit.
HWY_INLINE Floats stripes(Floats at, Floats duty, Floats blur) {
  at = at - floor(at);
  return (striped_up_to(at + 0.5 * blur, duty) - striped_up_to(at - 0.5 * blur, duty)) / blur;
}

HWY_INLINE Integers noise_cell(const Noise& noise, Floats x, Floats y) {
  const Integers last = hn::Set(kIntegers, Noise::kPeriod - 1);
  const Integers row = hn::ShiftLeft<8>(hn::And(integers(y), last));
  return hn::GatherIndex(kIntegers, noise.cells(), hn::Or(row, hn::And(integers(x), last)));
}

/// At whole numbers.
HWY_INLINE Floats noise_on_grid(const Noise& noise, Floats x, Floats y) {
  return byte_of<0>(noise_cell(noise, x, y)) * (1 / 127.5) - 1;
}

HWY_INLINE Floats noise_at(const Noise& noise, Floats x, Floats y) {
  const Integers cell = noise_cell(noise, floor(x), floor(y));
  const Floats across = x - floor(x);
  const Floats upper = byte_of<0>(cell) + across * (byte_of<1>(cell) - byte_of<0>(cell));
  const Floats lower = byte_of<2>(cell) + across * (byte_of<3>(cell) - byte_of<2>(cell));
  return (upper + (y - floor(y)) * (lower - upper)) * (1 / 127.5) - 1;
}

/// How much of the haze covers what is this far off.
HWY_INLINE Floats haziness(Floats metres) { return metres / (metres + 420); }

/// Neighbouring columns of a picture, one in each lane, while they are drawn. A column shows one
/// compass direction, so it meets a wall at one distance.
class Strip {
 public:
  struct Row {
    Colours colours;
    Floats depth;  ///< As in Picture.
  };

  /// From the column `first`. It draws on `memory`, which holds a Row for each of the lens's.
  Strip(const Lens& its_lens, int first, const Eye& its_eye, Row* memory)
      : lens(its_lens), eye(its_eye), height(lens.size().height), rows(memory) {
    first_ = wrapped(first, lens.size().width);
    std::array<std::array<float, kLanes>, 5> values;
    for (int lane = 0; lane < kLanes; ++lane) {
      const int column = wrapped(first + lane, lens.size().width);
      const Lens::Column& ray = lens.column(column);
      values[0][lane] = static_cast<float>(ray.direction.x);
      values[1][lane] = static_cast<float>(ray.direction.y);
      values[2][lane] = ray.steepness;
      values[3][lane] = ray.radians;
      values[4][lane] = static_cast<float>(column);
    }
    east = load(values[0].data());
    north = load(values[1].data());
    steepness = load(values[2].data());
    radians = load(values[3].data());
    columns_ = load(values[4].data());
    rows_a_slope_ = lens.focal_length() / steepness;
  }

  /// A quick test: if it is false, `lanes_in` are none. The columns start within the picture.
  bool may_reach(cv::Range columns) const {
    return (columns.start < first_ + kLanes && columns.end > first_) ||
           columns.end - lens.size().width > first_ ||
           columns.start + lens.size().width < first_ + kLanes;
  }
  Choice lanes_in(cv::Range columns) const {
    const Floats offset = columns_ - columns.start;
    return where(offset < 0, offset + lens.size().width, offset) < columns.size();
  }

  /// Of the rays, which are of unit length on the ground.
  HWY_INLINE Floats dot(Vec2 v) const { return east * v.x + north * v.y; }
  HWY_INLINE Floats cross(Vec2 v) const { return east * v.y - north * v.x; }
  HWY_INLINE Floats slope(int y) const { return steepness * lens.row_slope(y); }

  /// As Lens::y_of.
  HWY_INLINE Floats y_of_slope(Floats slope) const {
    return lens.horizon() -
           (lens.is_panorama() ? atan(slope) * (height / std::numbers::pi) : slope * rows_a_slope_);
  }
  /// Where something so many metres above the ground appears, within the picture.
  HWY_INLINE Floats y_of(Floats metres, Floats inverse_distance) const {
    return clamp(y_of_slope((metres - eye.height) * inverse_distance), 0, height);
  }

  /// The rows that any of these lanes has between `top` and `bottom`.
  HWY_INLINE cv::Range rows_of(Choice lanes, Floats top, Floats bottom) const {
    if (!any(lanes)) return {0, 0};
    return {static_cast<int>(lowest(where(lanes, top, height))),
            cvCeil(highest(where(lanes, bottom, 0)))};
  }
  /// The share of a row that lies between them.
  static HWY_INLINE Floats share_of(int y, Floats top, Floats bottom) {
    const Floats upper = hn::Set(kFloats, static_cast<float>(y));
    return max(min(bottom, upper + 1) - max(top, upper), 0);
  }

  /// Covers the rows from `top` to `bottom`, and the ones at the ends in part.
  void fill(Floats top, Floats bottom, const Colours& colours, Floats opacity) const {
    const Choice lanes = (top < bottom) & (opacity > 0.01);
    const cv::Range range = rows_of(lanes, top, bottom);
    opacity = where(lanes, opacity, 0);
    for (int y = range.start; y < range.end; ++y)
      rows[y].colours = blend(rows[y].colours, colours, share_of(y, top, bottom) * opacity);
  }

  const Lens& lens;
  Eye eye;
  int height;
  Row* rows;
  // As in Lens::Column.
  Floats east;
  Floats north;
  Floats steepness;
  Floats radians;

 private:
  int first_;
  Floats columns_;
  Floats rows_a_slope_;
};

HWY_INLINE Floats depth_steps(Floats metres) {
  return min(round(metres * (1 / kMetresPerDepthStep)), 255);
}

}  // namespace rulenav::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
