#include "rulenav/render/ground.h"

#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

constexpr float kCell = 0.5;
constexpr int kCells = 384;
/// The map's corner snaps to the period of the ground's noise, so every view has the same texture.
constexpr double kStep = 16;
constexpr float kYard = kBuildingLine + 1.5;
constexpr float kFarFromStreets = kYard + 1.5;

constexpr int kRunRows = 12;
/// Longest run of ground, in metres, over which a shadow's edge is treated as a linear ramp.
constexpr float kLongestRun = 0.7;

constexpr Colour kAsphalt = rgb(0x626367);
constexpr Colour kPaving = rgb(0xA8A49C);
constexpr Colour kGrass = rgb(0x687A48);

cv::Point2f point_of(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

/// Where a point lies on the maps.
struct Cell {
  explicit Cell(cv::Point2f point)
      : place(point / kCell),
        is_on_map(std::min(place.x, place.y) >= 0 && std::max(place.x, place.y) < kCells - 1),
        x(is_on_map ? static_cast<int>(place.x) : 0),
        y(is_on_map ? static_cast<int>(place.y) : 0) {}

  float sample(const cv::Mat1f& map) const {
    const float* at = &map(y, x);
    const float east = place.x - static_cast<float>(x);
    const float south = at[0] + east * (at[1] - at[0]);
    const float north = at[kCells] + east * (at[kCells + 1] - at[kCells]);
    return south + (place.y - static_cast<float>(y)) * (north - south);
  }

  cv::Point2f place;
  bool is_on_map;
  int x;
  int y;
};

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
  const Street street{point_of(stretch.start - corner_),  point_of(stretch.direction),
                      static_cast<float>(stretch.length), static_cast<float>(stretch.kerb),
                      static_cast<float>(stretch.mouth),  static_cast<float>(stretch.end_mouth)};
  const auto wider = static_cast<float>(stretch.kerb - kKerbLine);
  const auto from = static_cast<float>(stretch.paved_from);
  const auto to = static_cast<float>(stretch.paved_to);
  const int cells = cvCeil((kFarFromStreets + wider) / kCell);
  const cv::Point margin(cells, cells);
  const cv::Rect ends(cv::Point((street.start + from * street.direction) / kCell),
                      cv::Point((street.start + to * street.direction) / kCell));
  const cv::Rect area =
      cv::Rect(ends.tl() - margin, ends.br() + margin) & cv::Rect(0, 0, kCells, kCells);
  const int index = static_cast<int>(streets_.size());
  for (int y = area.y; y < area.br().y; ++y) {
    float* distances = distance_[y];
    int* nearest = nearest_[y];
    for (int x = area.x; x < area.br().x; ++x) {
      const cv::Point2f offset = kCell * cv::Point2f(cv::Point(x, y)) - street.start;
      const float along = std::min(std::max(offset.dot(street.direction), from), to);
      const cv::Point2f aside = offset - along * street.direction;
      const float to_beat = distances[x] + wider;
      if (to_beat <= 0 || aside.dot(aside) >= to_beat * to_beat) continue;
      distances[x] = std::sqrt(aside.dot(aside)) - wider;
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
  const float from_mouth = std::min(along - street.mouth, street.end_mouth - along);
  if (from_mouth < 0.2F) return 0;
  const float blur_aside = spot.blur(normal);
  if (from_mouth < 4.2F) {
    const float half = street.kerb - 0.5F;
    return coverage(from_mouth, 0.8, 3.4, spot.blur(street.direction)) *
           stripes(aside + 0.25F, 0.5, blur_aside) * coverage(aside, -half, half, blur_aside);
  }
  // A wide street has four lanes.
  constexpr float kKerbOfFourLanes = 6.5;
  float off_line = std::abs(aside);
  if (street.kerb > kKerbOfFourLanes)
    off_line = std::min(off_line, std::abs(off_line - street.kerb / 2));
  if (off_line > 0.07F + blur_aside) return 0;
  return coverage(off_line, -0.07, 0.07, blur_aside) *
         coverage(along / street.length, 0.3, 0.7, spot.blur(street.direction) / street.length);
}

Ground::Surface Ground::surface_at(const Spot& spot) const {
  const Cell cell(spot.point);
  if (!cell.is_on_map) return {mix(kAsphalt, kPaving, 0.3), false};
  const int nearest = nearest_(cell.y, cell.x);
  if (nearest < 0) return {kGrass, true};

  const Street& street = streets_[nearest];
  constexpr auto kKerb = static_cast<float>(kKerbLine);
  const float distance = cell.sample(distance_);
  const float blur = spot.blur({street.direction.y, -street.direction.x});
  const float paint = distance < kKerb ? paint_on_road(street, spot) : 0;
  Colour colour = mix(kAsphalt, rgb(0xD8D8D2), 0.85F * paint);
  if (distance + blur < kKerb - 0.3F) return {colour, paint < 1e-3F};
  if (distance - blur > kYard) return {kGrass, true};

  const float along = (spot.point - street.start).dot(street.direction);
  const float joints = stripes(along / 1.2F, 0.03, spot.blur(street.direction) / 1.2F) +
                       stripes(distance / 1.3F, 0.03, blur / 1.3F);
  if (joints < 1e-3F && distance - blur > kKerb + 0.2F && distance + blur < kYard) {
    return {kPaving, true};
  }
  colour = mix(colour, kPaving * (1 - 0.22F * joints), coverage(distance, kKerb, 1e3, blur));
  colour *= 1 - 0.4F * coverage(distance, kKerb - 0.2F, kKerb, blur) +
            0.16F * coverage(distance, kKerb, kKerb + 0.2F, blur);
  return {mix(colour, kGrass, coverage(distance, kYard, 1e3, blur)), false};
}

Colour Ground::lit(Colour surface, cv::Point2f point, float distance) const {
  const Cell cell(point);
  const Colour light = weather_->light(cell.is_on_map ? cell.sample(sunlit_) : 0.5F);
  return mix(surface * light, weather_->haze(), Weather::haziness(distance));
}

void Ground::draw(const Scanline& line, int top) const {
  const cv::Point2f eye = point_of(line.eye.position - corner_);
  const cv::Point2f ray = point_of(line.ray->direction);
  const auto height = static_cast<float>(line.eye.height);
  const int rows = static_cast<int>(line.pixels.size());
  const auto reach = [&](int y) { return height / std::max(-line.slope(std::max(y, 0)), 1e-3F); };
  const auto spot_at = [&](float distance, float depth) {
    return Spot{eye + distance * ray, ray, std::max(depth, 0.004F),
                std::max(distance * line.ray->radians, 0.004F)};
  };
  const auto grain = [&](cv::Point2f point, float depth) {
    return 1 +
           0.13F * unit_clamp(1 - 1.5F * depth) * weather_->grain().at(16 * point.x, 16 * point.y);
  };

  // Most near ground is plain for many rows on end, and there only its grain needs each pixel.
  const auto draw_if_plain = [&](int first, int last) {
    const float far = reach(first);
    const float near = reach(last);
    if (far - near > kLongestRun) return false;
    const Surface surface = surface_at(spot_at((far + near) / 2, 1.3F * (far - near)));
    if (!surface.is_plain) return false;
    const cv::Point2f start = eye + far * ray;
    const Colour from = lit(surface.colour, start, far);
    const Colour to = lit(surface.colour, eye + near * ray, near);
    const float step = 1 / static_cast<float>(last - first);
    for (int y = first; y <= last; ++y) {
      const float share = step * static_cast<float>(y - first);
      line.pixels[y] =
          mix(from, to, share) * grain(start + share * (near - far) * ray, step * (far - near));
    }
    return true;
  };

  for (int first = top; first < rows; first += kRunRows) {
    const int last = std::min(first + kRunRows, rows) - 1;
    if (last > first && draw_if_plain(first, last)) continue;
    float farther = reach(first - 1);
    for (int y = first; y <= last; ++y) {
      const float distance = reach(y);
      const Spot spot = spot_at(distance, farther - distance);
      line.pixels[y] =
          lit(surface_at(spot).colour, spot.point, distance) * grain(spot.point, spot.depth);
      farther = distance;
    }
  }
}

}  // namespace rulenav
