#pragma once

#include <map>

#include "rulenav/core/random.h"
#include "rulenav/detection/sign_reader.h"
#include "rulenav/sensors/street_geometry.h"

namespace rulenav {

/// How often a reader finds, misreads and invents things, as counts over many views.
class ReaderRates {
 public:
  /// Those of the built-in reader, as `./run bench fit_detections` fits them.
  static const ReaderRates& built_in();

  ReaderRates() = default;
  explicit ReaderRates(const Json& stored);
  Json to_json() const;

  /// Counts what a reader made of one view.
  void add(std::span<const ThingInView> things, std::span<const SignReading> readings,
           const Camera& camera, Sky sky);
  /// What it might make of another. Each thing has its own luck, which recurs in many views.
  std::vector<SignReading> draw(std::span<const ThingInView> things, const Camera& camera, Sky sky,
                                const Catalogue& catalogue, Random& random) const;

 private:
  /// The things of one kind and size, under one sky.
  struct Cell {
    double things = 0;
    /// By what they were read as, where "right" is their own category: the count, and the sum of
    /// the confidences.
    std::map<std::string, std::pair<double, double>> readings;
  };
  /// A restriction that was read where there is no such thing. Its place and size are in focal
  /// lengths from the middle of the picture.
  struct Stray {
    std::string category;
    double confidence, x, y, side;
  };

  /// The share of views that go by a thing's own luck, such that two views of one sign agree as
  /// often as those that were counted.
  double fitted_recurrence() const;
  void add_errors(const ThingInView& thing, const SignReading& reading);
  Corners noisy_corners(const ThingInView& thing, Random& random) const;
  static std::string key_of(const ThingInView& thing, std::string_view kind, Sky sky);
  /// For a thing that was seldom met, a like one that was met more often.
  const Cell* cell_of(const ThingInView& thing, Sky sky) const;

  std::map<std::string, Cell> cells_;
  /// By sign and sky: the key of each view's cell, and whether it was read rightly.
  std::map<std::pair<std::uint64_t, Sky>, std::vector<std::pair<std::string, bool>>> outcomes_;
  double recurrence_ = 0;
  std::map<std::string, double> views_;  ///< By sky, as are the strays.
  std::map<std::string, std::vector<Stray>> strays_;
  double boxes_ = 0;
  /// Sums of squares over those boxes: of the centre's error in pixels along one axis, and of the
  /// errors in the logarithms of the sides. The latter shrink with size, so each is weighted by it.
  double centre_errors_ = 0;
  double width_errors_ = 0;
  double height_errors_ = 0;
  /// Likewise weighted sums of products of the true taper and the one read: true by true, true by
  /// read, and read by read.
  std::array<double, 3> tapers_{};
};

}  // namespace rulenav
