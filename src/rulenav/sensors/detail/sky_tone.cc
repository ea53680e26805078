#include "rulenav/sensors/detail/sky_tone.h"

#include "rulenav/sensors/simd/air.h"

namespace rulenav {
namespace {

constexpr double kSkyMetres = 400;

Air air_under(Sky sky) {
  const auto lit = [](float lamps) { return Tone{lamps * cv::Vec3f(0.7, 0.92, 1.1), {3, 3, 3}}; };
  const auto misty = [](float clear) {
    return Tone{cv::Vec3f::all(0.8F * clear), (1 - clear) * cv::Vec3f(160, 156, 152)};
  };
  return sky == Sky::kNight ? Air{lit(0.55), lit(0.15), 12} : Air{misty(0.85), misty(0.15), 90};
}

}  // namespace

void apply_sky(Picture& picture, Sky sky, double eye_height) {
  // A photograph has no depth, so all of it is taken to be this far off.
  constexpr int kUsualSteps = 60;
  if (sky == Sky::kDay) return;
  const Air air = air_under(sky);
  const Tone above = sky == Sky::kNight ? Tone{{0.09, 0.06, 0.05}, {6, 4, 4}} : air.at(kSkyMetres);
  const int width = picture.pixels.cols;
  const std::vector<std::uint8_t> usual(picture.depth.empty() ? width : 0, kUsualSteps);
  for (int y = 0; y < picture.pixels.rows; ++y) {
    const double slope = picture.lens.row_slope(y) * picture.lens.column(width / 2).steepness;
    apply_air(air, slope < 0 ? air.at(std::min(eye_height / -slope, kSkyMetres)) : above,
              usual.empty() ? picture.depth.ptr(y) : usual.data(), picture.pixels.ptr(y), width);
  }
}

void apply_sky_to_sign(cv::Mat3f& colours, Sky sky, double metres, bool shows_front) {
  if (sky == Sky::kDay) return;
  Tone tone = air_under(sky).at(metres);
  if (sky == Sky::kNight && shows_front) tone.gain *= 1.5F;
  for (int y = 0; y < colours.rows; ++y) {
    for (cv::Vec3f& colour : std::span(colours[y], colours.cols))
      colour = colour.mul(tone.gain) + tone.veil;
  }
}

}  // namespace rulenav
