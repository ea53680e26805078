#pragma once

#include "rulenav/detection/sign_reader.h"

namespace rulenav {

struct TrueSign {
  std::optional<cv::Rect2d> box;       ///< None if the sign is the whole picture.
  const Category* category = nullptr;  ///< Of its CityNav id, if it has one.
  const Category* rule = nullptr;      ///< What it forbids a car, if anything.
};

struct LabelledPhoto {
  fs::path file;
  std::vector<TrueSign> signs;
  std::vector<cv::Rect2d> ignored;  ///< Tiny or doubtful signs, which count neither way.
};

/// Reads a labels.csv, or that of a folder: file, x0, y0, x1, y1, citynav_id, rule. An ignore.csv
/// beside it has the first five. The photos are in the order of their names.
std::vector<LabelledPhoto> read_photo_set(fs::path path, const Catalogue& catalogue);

/// The signs of each photo, from lines as `rulenav read` prints them, matched by the file's name.
/// The `models` that they name are added.
std::vector<std::vector<SignReading>> read_readings(const TextFile& file,
                                                    std::span<const LabelledPhoto> photos,
                                                    const Catalogue& catalogue,
                                                    std::vector<ModelUse>& models);

}  // namespace rulenav
