#pragma once

#include "rulenav/inject/plates.h"

namespace rulenav {

/// A sign as one picture shows it, before it is lit. The matrices are the size of `area`.
struct SignLayer {
  cv::Rect area;     ///< In a panorama it may go on beyond the seam.
  cv::Mat4f colour;  ///< Premultiplied, from 0 to 1.
  cv::Mat1f plate;   ///< How much of each pixel the plate covers, as against the pole.
  bool shows_front = false;
  double visible = 0;  ///< The share of the plate that nothing hides.
};

/// A posting as an object: a plate of its real size, on its mount.
struct Signpost {
  Signpost(const Graph& graph, const Sign& posting, std::shared_ptr<const Plate> its_plate);

  bool faces(Vec2 point) const { return dot(point - position, normal) > 0; }
  cv::Size2d metres() const { return plate->face.metres * scale; }

  /// `fine` is the picture's lens, magnified by kSamplesAcross. `depth` is as in Picture.
  /// Without one the picture is a photograph, and the pole gets a shadow at its foot.
  SignLayer project(const Lens& fine, const Eye& eye, const cv::Mat1b& depth) const;
  static constexpr int kSamplesAcross = 4;

  std::shared_ptr<const Plate> plate;
  Vec2 position;
  Vec2 normal;
  double height;
  double scale;
  Mount mount;
  double arm;
};

}  // namespace rulenav
