#pragma once

#include <cmath>
#include <cstdint>
#include <opencv2/core/matx.hpp>

namespace rulenav {

/// A pixel becomes `gain` times itself, plus `veil`. The gain is under 1.
struct Tone {
  cv::Vec3f gain;
  cv::Vec3f veil;
};

/// How things fade with distance.
struct Air {
  Tone near;
  Tone far;
  double metres;  ///< Over which the difference from `far` falls by a factor of e. At least 8.

  Tone at(double distance) const {
    const auto nearness = static_cast<float>(std::exp(-distance / metres));
    return {far.gain + nearness * (near.gain - far.gain),
            far.veil + nearness * (near.veil - far.veil)};
  }
};

/// To one row of a Picture, with its `steps` of depth. Where it has none, the tone is `open`.
void apply_air(const Air& air, const Tone& open, const std::uint8_t* steps, std::uint8_t* pixels,
               int width);

}  // namespace rulenav
