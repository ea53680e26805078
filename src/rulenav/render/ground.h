#pragma once

#include "rulenav/render/buildings.h"
#include "rulenav/render/weather.h"

namespace rulenav {

/// Roads, kerbs, pavements and shadows about one point.
class Ground {
 public:
  Ground(const StreetPlan& plan, Vec2 centre, std::span<const Building> buildings,
         const Weather& weather);

  /// Draws the rows from `top` down.
  void draw(const Scanline& line, int top) const;

 private:
  /// A stretch, measured from the map's corner.
  struct Street {
    cv::Point2f start;
    cv::Point2f direction;
    float length;
    float kerb;
    float mouth;
    float end_mouth;
  };

  /// A point of the ground, and how many metres a pixel covers there along and across the ray.
  struct Spot {
    cv::Point2f point;
    cv::Point2f ray;
    float depth;
    float width;

    /// The pixel's extent in a direction.
    float blur(cv::Point2f direction) const {
      return depth * std::abs(ray.dot(direction)) +
             width * std::abs(ray.x * direction.y - ray.y * direction.x);
    }
  };

  struct Surface {
    Colour colour;
    bool is_plain;  ///< No marking, kerb or shadow's edge lies within the pixel.
  };

  void measure(const Stretch& stretch);
  void cast_shadows(std::span<const Building> buildings);
  Surface surface_at(const Spot& spot) const;
  /// In the light and the haze of that place.
  Colour lit(Colour surface, cv::Point2f point, float distance) const;
  static float paint_on_road(const Street& street, const Spot& spot);

  const Weather* weather_;
  Vec2 corner_;
  std::vector<Street> streets_;
  cv::Mat1f distance_;  ///< Beyond the nearest kerb, plus kKerbLine.
  cv::Mat1i nearest_;   ///< The index of the stretch that has that kerb.
  cv::Mat1f sunlit_;
};

}  // namespace rulenav
