#pragma once

#include <map>

#include "rulenav/detection/photo_set.h"

namespace rulenav {

/// How well a sight read labelled photographs. A restriction is what restricts a car.
struct SightScore {
  struct Share {
    std::size_t count = 0;
    std::size_t of = 0;

    void add(bool counts) {
      count += counts ? 1 : 0;
      ++of;
    }
    /// Wilson's, of 95%. There must be a case.
    std::pair<double, double> interval() const;
  };

  std::size_t photos = 0;
  Share found;  ///< Of the signs: some box has an IoU of 0.5.
  /// Of the signs with a CityNav id, by their category; of the others, by their effect.
  Share right;
  std::map<std::string, Share> by_class;  ///< The same.
  Share restrictions_read;                ///< Found, and with the same effect.
  Share restrictions_misread;             ///< Found, and taken for another restriction.
  Share restrictions_missed;
  Share restrictions_invented;  ///< Of the other signs: a restriction is read at or within the box.
  std::size_t stray_restrictions = 0;  ///< Restrictions read where no sign is labelled.
  std::map<std::string, std::size_t> false_boxes_by_class;
  /// By tenth of confidence, over the found signs with a CityNav id: confidence less rightness.
  std::array<double, 10> overconfidence{};
  std::size_t calibrated = 0;
  std::size_t ignored = 0;  ///< Readings on boxes that count neither way.
  std::size_t backs = 0;    ///< No set labels them, so they count neither way.

  /// Readings that are no sign's match.
  std::size_t false_boxes() const;
  /// The mean gap between confidence and accuracy.
  std::optional<double> calibration_error() const;

  /// Of 95%, for the stray restrictions a photo, taken as a Poisson count. There must be a photo.
  std::pair<double, double> stray_interval() const;

  /// `readings` has the best first.
  void add(std::span<const TrueSign> labels, std::span<const SignReading> readings);
  void add(const LabelledPhoto& photo, std::span<const SignReading> readings);
};

Json to_json(const SightScore& score);

}  // namespace rulenav
