#pragma once

#include "rulenav/core/journal.h"
#include "rulenav/inject/signed_pictures.h"
#include "rulenav/inject/specialists.h"
#include "rulenav/inject/spots.h"

namespace rulenav {

/// How wide a plate must be at its own node: 24 px in a panorama of 3000, and never under 16.
double legible_width(int panorama_width);

/// The least correlation between a plate's pixels and its artwork.
inline constexpr double kLeastLikeness = 0.8;

/// A sign tried in one place, as its own node shows it.
struct Take {
  LatLng position;
  bool by_road = true;
  int width = 0;  ///< Of the plate, in pixels.
  double likeness = 0;
  std::optional<double> score;
  /// A retoucher's picture is kept under this name, with the place of its first pixel.
  std::string patch;
  cv::Point patch_origin;
};

Json to_json(const Take& take);

/// Tries signs out in the panoramas of their own nodes. Safe to share between threads.
class Auditions {
 public:
  /// Retouched pictures go to the folder `patches`. The references must outlive it.
  Auditions(const Stage& stage, const Catalogue& catalogue, const Specialists& specialists,
            Journal& journal, fs::path patches);

  /// In the best spot where it is large enough and in full view, clashes with none of `others`,
  /// and has not `failed` before. Nothing if there is none. Throws BadPanorama.
  std::optional<Take> audition(const Posting& posting, std::span<const Stand> others,
                               std::span<const Take> failed) const;

  Stand stand_of(const Posting& posting, LatLng position) const;
  /// Gives a sign the colours that the retoucher gave it in this take, if one did.
  void apply_patch(const Take& take, LitSign& sign) const;

 private:
  std::optional<Take> try_spots(const Posting& posting, std::span<const Stand> others,
                                std::span<const Take> failed, const std::string& key) const;
  RoadMask road_ahead(const std::function<Picture()>& panorama, const Eye& eye,
                      Heading ahead) const;
  bool is_clear_of_cameras(Vec2 point) const;
  Take shoot(const Posting& posting, const SignLayer& layer, const Picture& picture,
             const std::string& key) const;

  Stage stage_;
  StreetPlan plan_;
  const Catalogue* catalogue_;
  const Specialists* specialists_;
  Journal* journal_;
  fs::path patches_;
};

/// A panorama that is missing or cannot be read. Unlike other errors it does not end the job.
class BadPanorama : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class Read>
auto or_bad_panorama(Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw BadPanorama(error.what());
  }
}

}  // namespace rulenav
