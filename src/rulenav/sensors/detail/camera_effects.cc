#include "rulenav/sensors/detail/camera_effects.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/blur.h"
#include "rulenav/sensors/simd/exposure.h"

namespace rulenav {
namespace {

constexpr double kPitchDegrees = 1.2;  ///< A standard deviation, as is the next.
constexpr double kExposureStops = 0.3;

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
  const auto radius = static_cast<float>(light.radius * window.factor);
  const cv::Rect area = square_about(centre, cvCeil(8 * radius), pixels.size());
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const cv::Point2f offset = cv::Point(x, y) - centre;
      const float off = std::sqrt(offset.dot(offset)) / radius;
      pixels(y, x) = cv::Vec3f(pixels(y, x)) + light.colour * (1.6F / (1 + off * off * off));
    }
  }
}

void add_streak(Image& pixels, const LensEffects::Streak& streak, const Window& window) {
  const cv::Vec3f water = 0.28F * cv::Vec3f(215, 212, 208);
  for (int across = -window.factor / 2; across < (window.factor + 1) / 2; ++across) {
    const cv::Point shift(across, 0);
    cv::LineIterator line(pixels, window.at(streak.first) + shift,
                          window.at(streak.second) + shift);
    for (int i = 0; i < line.count; ++i, ++line)
      pixels(line.pos()) = 0.72F * cv::Vec3f(pixels(line.pos())) + water;
  }
}

void add_drop(Image& pixels, const LensEffects::Spot& drop, const Window& window) {
  const cv::Point centre = window.at(drop.centre);
  const int radius = cvCeil(drop.radius) * window.factor;
  const cv::Rect area = square_about(centre, radius, pixels.size());
  if (area.empty()) return;
  // In whole numbers, which every processor adds alike.
  cv::Mat3i sums;
  cv::boxFilter(pixels(area), sums, CV_32S, {radius, radius}, {-1, -1}, false);
  Image means;
  sums.convertTo(means, CV_8U, 1.0 / (radius * radius));
  Mask inside(area.size(), 0);
  cv::circle(inside, centre - area.tl(), radius, 255, cv::FILLED);
  means.copyTo(pixels(area), inside);
}

cv::Matx33d pitching(cv::Size size, double focal_length, double degrees) {
  const double sine = std::sin(degrees * kRadiansPerDegree);
  const double cosine = std::cos(degrees * kRadiansPerDegree);
  const cv::Matx33d intrinsics(focal_length, 0, size.width / 2.0, 0, focal_length,
                               size.height / 2.0, 0, 0, 1);
  return intrinsics * cv::Matx33d(1, 0, 0, 0, cosine, sine, 0, -sine, cosine) * intrinsics.inv();
}

}  // namespace

LensEffects::LensEffects(cv::Size size, std::optional<double> focal_length, Sky sky, Random random)
    : size_(size), grain_(random) {
  // A narrow view has fewer of them than one of the usual width, and they are as large.
  constexpr double kUsualColumns = 1280;
  const double scale = std::max<double>(size.width, std::min(kUsualColumns, 2.5 * size.height));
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
  // They lie on the glass, but are drawn before the pitch is.
  const cv::Matx33d level_from_pitched = pitched_from_level_.value_or(cv::Matx33d::eye()).inv();
  const auto levelled = [&](cv::Point point) {
    const cv::Vec3d ray = level_from_pitched * cv::Vec3d(point.x, point.y, 1);
    const auto within = [&](double at) { return cvRound(std::clamp(at / ray[2], -1e5, 1e5)); };
    return cv::Point(within(ray[0]), within(ray[1]));
  };
  const double slant = random.uniform(-0.3, 0.3);
  for (int streak = count(350, Sky::kRain); streak > 0; --streak) {
    const cv::Point top = levelled(anywhere(size, random));
    const double length = scale * random.uniform(0.008, 0.025);
    streaks_.emplace_back(top, top + cv::Point(cvRound(slant * length), cvRound(length)));
  }
  for (int drop = count(14, Sky::kRain); drop > 0; --drop)
    drops_.push_back({levelled(anywhere(size, random)), scale * random.uniform(0.005, 0.018)});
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
  for (const Streak& streak : streaks_) add_streak(pixels, streak, level);
  for (const Spot& drop : drops_) add_drop(pixels, drop, level);
  const cv::Matx33d seen_from_level = seen.window_from_picture() *
                                      pitched_from_level_.value_or(cv::Matx33d::eye()) *
                                      level.window_from_picture().inv();
  return expose(pixels, {.size = area.size() * seen.factor,
                         .source_from_picture = seen_from_level.inv(),
                         .blur = blur_ > 0 ? gaussian_weights(2 * seen.factor, blur_ * seen.factor)
                                           : std::vector{1.0F},
                         .gain = gain_,
                         .noise = noise_,
                         .grain = grain_});
}

}  // namespace rulenav
