#pragma once

#include "rulenav/core/random.h"
#include "rulenav/panoramas/pictures.h"
#include "rulenav/sensors/conditions.h"

namespace rulenav {

/// What happens in and on the camera while it takes one picture: glare or raindrops with blur, a
/// small pitch, exposure and noise.
class LensEffects {
 public:
  /// A panorama has no focal length, and is not pitched.
  LensEffects(cv::Size size, std::optional<double> focal_length, Sky sky, Random random);

  Image on_whole(const Image& pixels) const { return on_area(pixels, {{}, size_}, {{}, size_}); }

  /// The part of the level view from which an area of the picture takes its light.
  cv::Rect source_of(const cv::Rect& area) const;
  /// `pixels` show that source, and may be finer. The result is as fine.
  Image on_area(Image pixels, const cv::Rect& source, const cv::Rect& area) const;

  /// A light, or a drop on the glass.
  struct Spot {
    cv::Point centre;
    double radius;
    cv::Vec3f colour;
  };
  using Streak = std::pair<cv::Point, cv::Point>;

 private:
  cv::Size size_;
  std::vector<Spot> lights_;
  std::optional<cv::Matx33d> pitched_from_level_;
  std::vector<Streak> streaks_;
  std::vector<Spot> drops_;
  double blur_ = 0;
  float noise_;
  float gain_;
  Random grain_;
};

}  // namespace rulenav
