#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "rulenav/camera/image.h"
#include "rulenav/camera/lens.h"

namespace rulenav {

/// Blue, green, red and alpha from 0 to 255, in one SIMD register.
using Colour = float __attribute__((vector_size(16)));

inline Colour colour_of(std::int32_t texel) {
  using Bytes = unsigned char __attribute__((vector_size(16)));
  using Integers = int __attribute__((vector_size(16)));
  using Shorts = short __attribute__((vector_size(16)));
  // Interleaving with zeros is the quickest way to widen them on any x86-64.
  const auto bytes = std::bit_cast<Bytes>(Integers{texel});
  const auto shorts = std::bit_cast<Shorts>(__builtin_shufflevector(
      bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  return __builtin_convertvector(
      std::bit_cast<Integers>(__builtin_shufflevector(shorts, Shorts{}, 0, 8, 1, 9, 2, 10, 3, 11)),
      Colour);
}

/// A picture with alpha, at every scale, so that it can be drawn small without flicker.
class Texture {
 public:
  /// From straight alpha.
  explicit Texture(const cv::Mat4b& image);

  /// One scale. Its texels lie column by column.
  struct Level {
    int start;
    int width;
    int height;
  };
  /// The finest first, and each half the last.
  std::span<const Level> levels() const { return levels_; }
  /// Of all levels: four bytes each, premultiplied.
  const std::int32_t* texels() const { return texels_.data(); }

  /// One upright line of it, `across` from 0 (left) to 1, fit to be drawn `pixels` high.
  class Line {
   public:
    Line(const Texture& texture, double across, double pixels);
    /// Premultiplied, `down` from 0 (top) to 1.
    Colour at(float down) const {
      const float y = std::clamp(down * length_ - 0.5F, 0.0F, length_ - 1.001F);
      const int row = static_cast<int>(y);
      const auto level = [&](int i) {
        return colour_of(left_[i]) + share_ * (colour_of(right_[i]) - colour_of(left_[i]));
      };
      const Colour upper = level(row);
      return upper + (y - static_cast<float>(row)) * (level(row + 1) - upper);
    }

   private:
    const std::int32_t* left_;
    const std::int32_t* right_;
    float share_;
    float length_;
  };

 private:
  std::vector<Level> levels_;
  std::vector<std::int32_t> texels_;
};

/// A flat, upright picture that stands in the world.
struct Cutout {
  const Texture* texture;
  Vec2 left;   ///< On the ground, under the picture's left edge.
  Vec2 right;  ///< And under its right.
  double bottom;
  double top;

  /// Of a `width` about `centre`, to be looked at from the side that `normal` points to.
  static Cutout facing(const Texture& texture, Vec2 centre, Vec2 normal, double width,
                       double bottom, double top);

  /// The pixels that it may cover. In a panorama they may go on beyond the seam.
  cv::Rect bounds(const Lens& lens, const Eye& eye) const;

  /// The columns that it crosses, likewise.
  cv::Range columns(const Lens& lens, const Eye& eye) const {
    return lens.columns_between(left - eye.position, right - eye.position);
  }

  /// What one of those columns shows of it.
  struct Slice {
    double distance = 0;
    cv::Range rows{0, 0};
    double across = 0;  ///< As for a Texture::Line, like the next.
    double pixels = 0;
    /// The row `y` is `offset - scale * lens.row_slope(y)` down that line.
    float offset = 0;
    float scale = 0;
  };
  Slice slice(const Lens& lens, int x, const Eye& eye) const;
};

}  // namespace rulenav
