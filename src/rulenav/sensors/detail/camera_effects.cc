#include "rulenav/sensors/detail/camera_effects.h"

#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

constexpr double kPitchDegrees = 1.2;  ///< A standard deviation, as is the next.
constexpr double kExposureStops = 0.3;
constexpr double kSkyMetres = 400;

/// A pixel becomes `gain` times itself, plus `veil`.
struct Tone {
  cv::Vec3f gain;
  cv::Vec3f veil;
};

Tone tone_at(Sky sky, double metres) {
  if (sky == Sky::kNight) {
    if (metres >= kSkyMetres) return {{0.09, 0.06, 0.05}, {6, 4, 4}};
    const auto lamps = static_cast<float>(0.15 + 0.4 * std::exp(-metres / 12));
    return {lamps * cv::Vec3f(0.7, 0.92, 1.1), {3, 3, 3}};
  }
  const auto clear = static_cast<float>(0.15 + 0.7 * std::exp(-metres / 90));
  return {cv::Vec3f::all(0.8F * clear), (1 - clear) * cv::Vec3f(160, 156, 152)};
}

cv::Point anywhere(cv::Size size, Random& random) {
  return {static_cast<int>(random.below(size.width)), static_cast<int>(random.below(size.height))};
}

cv::Rect square_about(cv::Point centre, int radius, cv::Size size) {
  return cv::Rect(centre.x - radius, centre.y - radius, 2 * radius + 1, 2 * radius + 1) &
         cv::Rect({}, size);
}

/// Lamps, signals and tail lights, about the horizon.
void add_glare(Image& pixels, Random& random) {
  const std::array<cv::Vec3f, 4> colours{
      {{200, 235, 255}, {255, 250, 240}, {30, 30, 255}, {140, 255, 60}}};
  for (int light = 0; light < 7; ++light) {
    const cv::Point centre(anywhere(pixels.size(), random).x,
                           cvRound(pixels.rows * random.uniform(0.28, 0.54)));
    const double radius = pixels.cols * random.uniform(0.0015, 0.005);
    const cv::Vec3f colour = random.pick(colours);
    const cv::Rect area = square_about(centre, cvCeil(8 * radius), pixels.size());
    for (int y = area.y; y < area.br().y; ++y) {
      for (int x = area.x; x < area.br().x; ++x) {
        const double off = std::hypot(x - centre.x, y - centre.y) / radius;
        pixels(y, x) = cv::Vec3f(pixels(y, x)) + colour * (1.6 / (1 + off * off * off));
      }
    }
  }
}

void add_raindrops(Image& pixels, Random& random) {
  Image streaked = pixels.clone();
  const double slant = random.uniform(-0.3, 0.3);
  for (int streak = 0; streak < 350; ++streak) {
    const cv::Point top = anywhere(pixels.size(), random);
    const double length = pixels.cols * random.uniform(0.008, 0.025);
    cv::line(streaked, top, top + cv::Point(cvRound(slant * length), cvRound(length)),
             {215, 212, 208});
  }
  cv::addWeighted(pixels, 0.72, streaked, 0.28, 0, pixels);
  for (int drop = 0; drop < 14; ++drop) {
    const cv::Point centre = anywhere(pixels.size(), random);
    const int radius = cvCeil(pixels.cols * random.uniform(0.005, 0.018));
    const cv::Rect area = square_about(centre, radius, pixels.size());
    Image blurred;
    cv::blur(pixels(area), blurred, {radius, radius});
    Mask inside(area.size(), 0);
    cv::circle(inside, centre - area.tl(), radius, 255, cv::FILLED);
    blurred.copyTo(pixels(area), inside);
  }
}

Image pitched(const Image& pixels, const Camera& camera, double degrees) {
  const double focal_length = camera.focal_length();
  const double sine = std::sin(degrees * kRadiansPerDegree);
  const double cosine = std::cos(degrees * kRadiansPerDegree);
  const cv::Matx33d intrinsics(focal_length, 0, pixels.cols / 2.0, 0, focal_length,
                               pixels.rows / 2.0, 0, 0, 1);
  Image turned;
  cv::warpPerspective(
      pixels, turned,
      intrinsics * cv::Matx33d(1, 0, 0, 0, cosine, sine, 0, -sine, cosine) * intrinsics.inv(),
      pixels.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return turned;
}

/// Each row takes its noise from somewhere in one table, which is far quicker than drawing it.
void expose(Image& pixels, float gain, float noise, Random& random) {
  constexpr int kTableSize = 1 << 17;
  static const cv::Mat1f kNormals = [] {
    cv::Mat1f normals(1, kTableSize);
    cv::RNG(1).fill(normals, cv::RNG::NORMAL, 0, 1);
    // Twice over, so that a row may begin anywhere.
    return cv::repeat(normals, 1, 2);
  }();
  const cv::Mat values = pixels.reshape(1);
  cv::Mat1f exposed;
  for (int y = 0; y < values.rows; ++y) {
    const auto first = static_cast<int>(random.below(kTableSize));
    values.row(y).convertTo(exposed, CV_32F, gain);
    cv::scaleAdd(kNormals.colRange(first, first + values.cols), noise, exposed, exposed);
    exposed.convertTo(values.row(y), CV_8U);
  }
}

}  // namespace

void apply_sky(Picture& picture, Sky sky, double eye_height) {
  // A photograph has no depth, so all above its horizon is taken to be this far off.
  constexpr int kUsualSteps = 60;
  if (sky == Sky::kDay) return;
  std::array<Tone, 256> by_depth;
  for (int steps = 0; steps < 255; ++steps)
    by_depth[steps] = tone_at(sky, steps * kMetresPerDepthStep);
  for (int y = 0; y < picture.pixels.rows; ++y) {
    const double slope =
        picture.lens.row_slope(y) * picture.lens.column(picture.pixels.cols / 2).steepness;
    by_depth[255] =
        tone_at(sky, slope < 0 ? std::min(eye_height / -slope, kSkyMetres - 1) : kSkyMetres);
    for (int x = 0; x < picture.pixels.cols; ++x) {
      const Tone& tone = by_depth[picture.depth.empty() ? kUsualSteps : picture.depth(y, x)];
      picture.pixels(y, x) = cv::Vec3f(picture.pixels(y, x)).mul(tone.gain) + tone.veil;
    }
  }
}

void apply_sky_to_sign(cv::Mat3f& colours, Sky sky, double metres, bool shows_front) {
  if (sky == Sky::kDay) return;
  Tone tone = tone_at(sky, metres);
  if (sky == Sky::kNight && shows_front) tone.gain *= 1.5F;
  for (cv::Vec3f& colour : colours) colour = colour.mul(tone.gain) + tone.veil;
}

Image through_the_lens(Image pixels, const std::optional<Camera>& camera, Sky sky, Random& random) {
  if (sky == Sky::kNight) add_glare(pixels, random);
  if (camera) pixels = pitched(pixels, *camera, kPitchDegrees * random.normal());
  if (sky == Sky::kRain) add_raindrops(pixels, random);
  // From wet glass, or from moving during a long exposure.
  if (sky != Sky::kDay) cv::GaussianBlur(pixels, pixels, {5, 5}, random.uniform(0.4, 1.2));
  const double noise = sky == Sky::kNight ? random.uniform(3, 6) : random.uniform(1, 3);
  expose(pixels, static_cast<float>(std::exp2(kExposureStops * random.normal())),
         static_cast<float>(noise), random);
  return pixels;
}

}  // namespace rulenav
