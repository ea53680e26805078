#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rulenav {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// A compass direction: degrees clockwise from north, in [0, 360).
class Heading {
 public:
  constexpr Heading() = default;
  explicit Heading(double degrees) : degrees_(degrees + 0.0) {
    if (degrees_ < 0 || degrees_ >= 360) degrees_ = std::fmod(std::fmod(degrees, 360) + 360, 360);
  }

  double degrees() const { return degrees_; }
  Heading turned(double clockwise) const { return Heading(degrees_ + clockwise); }
  Heading opposite() const { return turned(degrees_ < 180 ? 180 : -180); }
  bool operator==(const Heading&) const = default;

 private:
  double degrees_ = 0;
};

/// The shorter turn between two headings, in (-180, 180]. Right is positive.
inline double turn_between(Heading from, Heading to) {
  const double turn = to.degrees() - from.degrees();
  if (turn > 180) return turn - 360;
  return turn <= -180 ? turn + 360 : turn;
}

inline double angle_between(Heading a, Heading b) {
  const double apart = std::abs(a.degrees() - b.degrees());
  return std::min(apart, 360 - apart);
}

/// A point or offset on the ground: x is east and y north, or x is right and y ahead.
struct Vec2 {
  double x = 0;
  double y = 0;

  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(double factor, Vec2 v) { return {factor * v.x, factor * v.y}; }
  double length() const { return std::sqrt(x * x + y * y); }
};

inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
/// Positive if `b` lies anticlockwise of `a`.
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
/// `v` turned a quarter clockwise.
inline Vec2 right_of(Vec2 v) { return {v.y, -v.x}; }

inline Vec2 unit_vector(Heading heading) {
  const double radians = heading.degrees() * kRadiansPerDegree;
  return {std::sin(radians), std::cos(radians)};
}

inline Heading heading_of(Vec2 v) { return Heading(std::atan2(v.x, v.y) / kRadiansPerDegree); }

/// An (east, north) offset as the (right, ahead) of one who faces `facing`.
inline Vec2 body_from_world(Vec2 world, Heading facing) {
  const Vec2 ahead = unit_vector(facing);
  return {world.x * ahead.y - world.y * ahead.x, world.x * ahead.x + world.y * ahead.y};
}

inline Vec2 world_from_body(Vec2 body, Heading facing) {
  const Vec2 ahead = unit_vector(facing);
  return {body.x * ahead.y + body.y * ahead.x, body.y * ahead.y - body.x * ahead.x};
}

/// Rounds so that a stored number is short.
inline double rounded(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale + 0.0;
}

}  // namespace rulenav
