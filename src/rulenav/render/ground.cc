#include "rulenav/render/ground.h"

#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

constexpr float kCell = 0.5;
constexpr int kCells = 384;
/// The map moves in steps on which the grain repeats, so that every view finds the same grain.
constexpr double kStep = 16;
constexpr float kYard = kBuildingLine + 1.5;
constexpr float kFarFromStreets = kYard + 1.5;

constexpr Colour kAsphalt = rgb(0x626367);
constexpr Colour kPaving = rgb(0xA8A49C);
constexpr Colour kGrass = rgb(0x687A48);

cv::Point2f point_of(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

}  // namespace

Ground::Ground(const StreetPlan& plan, Vec2 centre, std::span<const Building> buildings,
               const Weather& weather)
    : weather_(&weather), distance_(kCells, kCells, kFarFromStreets), nearest_(kCells, kCells, -1) {
  constexpr double kHalf = kCell * kCells / 2;
  corner_ = {kStep * std::round(centre.x / kStep) - kHalf,
             kStep * std::round(centre.y / kStep) - kHalf};
  for (const Stretch& stretch : plan.stretches_near(centre, kHalf + kStep)) measure(stretch);
  cast_shadows(buildings);
}

void Ground::measure(const Stretch& stretch) {
  const Street street{point_of(stretch.start - corner_), point_of(stretch.direction),
                      static_cast<float>(stretch.length), stretch.starts_at_junction,
                      stretch.ends_at_junction};
  const cv::Point margin(cvCeil(kFarFromStreets / kCell), cvCeil(kFarFromStreets / kCell));
  const cv::Rect ends(cv::Point(street.start / kCell),
                      cv::Point((street.start + street.length * street.direction) / kCell));
  const cv::Rect area =
      cv::Rect(ends.tl() - margin, ends.br() + margin) & cv::Rect(0, 0, kCells, kCells);
  const int index = static_cast<int>(streets_.size());
  for (int y = area.y; y < area.br().y; ++y) {
    float* distances = distance_[y];
    int* nearest = nearest_[y];
    for (int x = area.x; x < area.br().x; ++x) {
      const cv::Point2f offset = kCell * cv::Point2f(cv::Point(x, y)) - street.start;
      const float along = std::min(std::max(offset.dot(street.direction), 0.0F), street.length);
      const cv::Point2f aside = offset - along * street.direction;
      if (aside.dot(aside) >= distances[x] * distances[x]) continue;
      distances[x] = std::sqrt(aside.dot(aside));
      nearest[x] = index;
    }
  }
  streets_.push_back(street);
}

void Ground::cast_shadows(std::span<const Building> buildings) {
  // Drawn finer than it is kept, or slanting edges would show steps.
  constexpr int kFine = 3;
  cv::Mat1b sun(kFine * kCells, kFine * kCells, 255);
  for (const Building& building : buildings) {
    std::vector<cv::Point> points;
    for (const Vec2 corner : building.corners) {
      for (const double height : {0.0, building.height}) {
        points.emplace_back(point_of(corner + height * weather_->shadow() - corner_) * kFine /
                            kCell);
      }
    }
    std::vector<cv::Point> outline;
    cv::convexHull(points, outline);
    cv::fillConvexPoly(sun, outline, 0);
  }
  cv::resize(sun, sun, distance_.size(), 0, 0, cv::INTER_AREA);
  sun.convertTo(sunlit_, CV_32F, 1.0 / 255);
  cv::GaussianBlur(sunlit_, sunlit_, {3, 3}, 0.6);
}

float Ground::paint_on_road(const Street& street, const Spot& spot) {
  const cv::Point2f offset = spot.point - street.start;
  const cv::Point2f normal(street.direction.y, -street.direction.x);
  const float along = offset.dot(street.direction);
  const float aside = offset.dot(normal);
  const float from_junction = std::min(street.starts_at_junction ? along : 99,
                                       street.ends_at_junction ? street.length - along : 99);
  if (from_junction < 4) return 0;
  const float blur_aside = spot.blur(normal);
  if (from_junction < 8) {
    return coverage(from_junction, 4.6, 7.2, spot.blur(street.direction)) *
           stripes(aside + 0.25F, 0.5, blur_aside) * coverage(aside, -3.3, 3.3, blur_aside);
  }
  if (std::abs(aside) > 0.07F + blur_aside) return 0;
  return coverage(aside, -0.07, 0.07, blur_aside) *
         coverage(along / street.length, 0.3, 0.7, spot.blur(street.direction) / street.length);
}

Colour Ground::colour_at(const Spot& spot) const {
  const cv::Point2f cell = spot.point / kCell;
  if (!(std::min(cell.x, cell.y) >= 0 && std::max(cell.x, cell.y) < kCells - 1)) {
    return mix(kAsphalt, kPaving, 0.3) * weather_->light(0.5);
  }
  const int x = static_cast<int>(cell.x);
  const int y = static_cast<int>(cell.y);
  const float east = cell.x - static_cast<float>(x);
  const float north = cell.y - static_cast<float>(y);
  const Colour weights =
      Colour{1 - east, east, 1 - east, east} * Colour{1 - north, 1 - north, north, north};
  const auto sample = [&](const cv::Mat1f& map) {
    const float* at = &map(y, x);
    const Colour parts = weights * Colour{at[0], at[1], at[kCells], at[kCells + 1]};
    return parts[0] + parts[1] + parts[2] + parts[3];
  };
  const float distance = sample(distance_);
  const float grain = weather_->grain().at(16 * spot.point.x, 16 * spot.point.y) *
                      unit_clamp(1 - 1.5F * spot.depth);
  const Colour light = weather_->light(sample(sunlit_)) * (1 + 0.13F * grain);
  const int nearest = nearest_(y, x);
  if (nearest < 0) return kGrass * light;

  const Street& street = streets_[nearest];
  constexpr auto kKerb = static_cast<float>(kKerbLine);
  const float blur = spot.blur({street.direction.y, -street.direction.x});
  Colour colour = kAsphalt;
  if (distance < kKerb) colour = mix(colour, rgb(0xD8D8D2), 0.85F * paint_on_road(street, spot));
  if (distance + blur < kKerb - 0.3F) return colour * light;

  const float along = (spot.point - street.start).dot(street.direction);
  const float joints = stripes(along / 1.2F, 0.03, spot.blur(street.direction) / 1.2F) +
                       stripes(distance / 1.3F, 0.03, blur / 1.3F);
  colour = mix(colour, kPaving * (1 - 0.22F * joints), coverage(distance, kKerb, 1e3, blur));
  colour *= 1 - 0.4F * coverage(distance, kKerb - 0.2F, kKerb, blur) +
            0.16F * coverage(distance, kKerb, kKerb + 0.2F, blur);
  return mix(colour, kGrass, coverage(distance, kYard, 1e3, blur)) * light;
}

void Ground::draw(const Scanline& line, int top) const {
  const cv::Point2f eye = point_of(line.eye.position - corner_);
  const cv::Point2f ray = point_of(line.ray->direction);
  const auto height = static_cast<float>(line.eye.height);
  const auto reach = [&](int y) { return height / std::max(-line.slope(y), 1e-3F); };
  float farther = reach(std::max(top - 1, 0));
  for (int y = top; std::cmp_less(y, line.pixels.size()); ++y) {
    const float distance = reach(y);
    const Spot spot{eye + distance * ray, ray, std::max(farther - distance, 0.004F),
                    std::max(distance * line.ray->radians, 0.004F)};
    line.pixels[y] = mix(colour_at(spot), weather_->haze(), Weather::haziness(distance));
    farther = distance;
  }
}

}  // namespace rulenav
