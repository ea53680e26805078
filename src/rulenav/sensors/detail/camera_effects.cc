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

/// An area of the picture, with `factor` times its pixels.
struct Window {
  cv::Rect area;
  int factor;

  cv::Point at(cv::Point point) const {
    return (point - area.tl()) * factor + cv::Point(factor / 2, factor / 2);
  }
  cv::Matx33d window_from_picture() const {
    const double centring = (factor - 1) / 2.0;
    return {1.0 * factor,
            0,
            centring - factor * area.x,
            0,
            1.0 * factor,
            centring - factor * area.y,
            0,
            0,
            1};
  }
};

void add_glare(Image& pixels, const LensEffects::Spot& light, const Window& window) {
  const cv::Point centre = window.at(light.centre);
  const double radius = light.radius * window.factor;
  const cv::Rect area = square_about(centre, cvCeil(8 * radius), pixels.size());
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const double off = std::hypot(x - centre.x, y - centre.y) / radius;
      pixels(y, x) = cv::Vec3f(pixels(y, x)) + light.colour * (1.6 / (1 + off * off * off));
    }
  }
}

void add_streaks(Image& pixels, std::span<const LensEffects::Streak> streaks,
                 const Window& window) {
  Image streaked = pixels.clone();
  for (const auto& [top, foot] : streaks)
    cv::line(streaked, window.at(top), window.at(foot), {215, 212, 208}, (window.factor + 1) / 2);
  cv::addWeighted(pixels, 0.72, streaked, 0.28, 0, pixels);
}

void add_drop(Image& pixels, const LensEffects::Spot& drop, const Window& window) {
  const cv::Point centre = window.at(drop.centre);
  const int radius = cvCeil(drop.radius) * window.factor;
  const cv::Rect area = square_about(centre, radius, pixels.size());
  if (area.empty()) return;
  Image blurred;
  cv::blur(pixels(area), blurred, {radius, radius});
  Mask inside(area.size(), 0);
  cv::circle(inside, centre - area.tl(), radius, 255, cv::FILLED);
  blurred.copyTo(pixels(area), inside);
}

cv::Matx33d pitching(cv::Size size, double focal_length, double degrees) {
  const double sine = std::sin(degrees * kRadiansPerDegree);
  const double cosine = std::cos(degrees * kRadiansPerDegree);
  const cv::Matx33d intrinsics(focal_length, 0, size.width / 2.0, 0, focal_length,
                               size.height / 2.0, 0, 0, 1);
  return intrinsics * cv::Matx33d(1, 0, 0, 0, cosine, sine, 0, -sine, cosine) * intrinsics.inv();
}

/// Each row takes its noise from somewhere in one table, which is far quicker than drawing it.
void expose(Image& pixels, float gain, float noise, Random random) {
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

LensEffects::LensEffects(cv::Size size, std::optional<double> focal_length, Sky sky, Random random)
    : size_(size), grain_(random) {
  // A narrow view has fewer of them than one of the usual width, and they are as large.
  constexpr double kUsualWidth = 1280;
  const double scale = std::max<double>(size.width, std::min(kUsualWidth, 2.5 * size.height));
  const auto count = [&](int usual, Sky under) {
    return sky == under ? cvRound(usual * size.width / scale) : 0;
  };
  // Lamps, signals and tail lights, about the horizon.
  const std::array<cv::Vec3f, 4> colours{
      {{200, 235, 255}, {255, 250, 240}, {30, 30, 255}, {140, 255, 60}}};
  for (int light = count(7, Sky::kNight); light > 0; --light) {
    const int x = anywhere(size, random).x;
    lights_.push_back({{x, cvRound(size.height * random.uniform(0.28, 0.54))},
                       scale * random.uniform(0.0015, 0.005),
                       random.pick(colours)});
  }
  if (focal_length)
    pitched_from_level_ = pitching(size, *focal_length, kPitchDegrees * random.normal());
  const double slant = random.uniform(-0.3, 0.3);
  for (int streak = count(350, Sky::kRain); streak > 0; --streak) {
    const cv::Point top = anywhere(size, random);
    const double length = scale * random.uniform(0.008, 0.025);
    streaks_.emplace_back(top, top + cv::Point(cvRound(slant * length), cvRound(length)));
  }
  for (int drop = count(14, Sky::kRain); drop > 0; --drop)
    drops_.push_back({anywhere(size, random), scale * random.uniform(0.005, 0.018)});
  // From wet glass, or from moving during a long exposure.
  if (sky != Sky::kDay) blur_ = random.uniform(0.4, 1.2);
  noise_ = static_cast<float>(sky == Sky::kNight ? random.uniform(3, 6) : random.uniform(1, 3));
  gain_ = static_cast<float>(std::exp2(kExposureStops * random.normal()));
  grain_ = random;
}

cv::Rect LensEffects::source_of(const cv::Rect& area) const {
  if (!pitched_from_level_) return area;
  std::vector<cv::Point2f> corners{area.tl(), area.br(), cv::Point(area.x, area.br().y),
                                   cv::Point(area.br().x, area.y)};
  cv::perspectiveTransform(corners, corners, pitched_from_level_->inv());
  return cv::boundingRect(corners);
}

Image LensEffects::on_area(Image pixels, const cv::Rect& source, const cv::Rect& area) const {
  const Window level{source, pixels.cols / source.width};
  const Window seen{area, level.factor};
  for (const Spot& light : lights_) add_glare(pixels, light, level);
  if (pitched_from_level_) {
    const Image unpitched = std::exchange(pixels, {});
    cv::warpPerspective(
        unpitched, pixels,
        seen.window_from_picture() * *pitched_from_level_ * level.window_from_picture().inv(),
        area.size() * seen.factor, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  }
  if (!streaks_.empty()) add_streaks(pixels, streaks_, seen);
  for (const Spot& drop : drops_) add_drop(pixels, drop, seen);
  const int kernel = 4 * seen.factor + 1;
  if (blur_ > 0) cv::GaussianBlur(pixels, pixels, {kernel, kernel}, blur_ * seen.factor);
  expose(pixels, gain_, noise_, grain_);
  return pixels;
}

}  // namespace rulenav
