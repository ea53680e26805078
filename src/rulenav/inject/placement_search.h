#pragma once

#include "rulenav/core/journal.h"
#include "rulenav/inject/injection_models.h"
#include "rulenav/inject/signed_pictures.h"
#include "rulenav/inject/spots.h"

namespace rulenav {

/// How wide a plate must be at its own node: 24 px in a panorama of 3000, and never under 16.
double legible_width(int panorama_width);

/// The least correlation between a plate's pixels and its artwork.
inline constexpr double kLeastLikeness = 0.8;

/// One position tried for a sign, with how legible it is in the panorama of its own node.
struct PlacementAttempt {
  LatLng position;
  bool by_road = true;
  int width = 0;  ///< Of the plate, in pixels.
  double likeness = 0;
  std::optional<double> score;
  /// A retoucher's picture is kept under this name, with the place of its first pixel.
  std::string patch;
  cv::Point patch_origin;
  /// The sign has no other place, so it stands however it looks.
  bool is_final = false;
};

Json to_json(const PlacementAttempt& attempt);

/// Searches for a spot where a sign is legible from its own node. Safe to share between threads.
class PlacementSearch {
 public:
  /// Retouched pictures go to the folder `patches`. The references must outlive it.
  PlacementSearch(const RenderContext& context, const Catalogue& catalogue,
                  const InjectionModels& models, Journal& journal, fs::path patches);

  /// In the best spot where it is large enough and in full view, clashes with none of `others`,
  /// and has not `failed` before. Nothing if there is none. That is for a sign at the fixed stand:
  /// any other keeps its place, but that a road model moves a sited pole to the kerb. Throws
  /// BadPanorama.
  std::optional<PlacementAttempt> place(const Sign& posting, std::span<const PlateSite> others,
                                        std::span<const PlacementAttempt> failed) const;

  PlateSite stand_of(const Sign& posting, LatLng position) const;
  /// Recolours a sign from the patch that was inpainted for this attempt, if there is one.
  void apply_patch(const PlacementAttempt& attempt, LitSign& sign) const;

 private:
  std::optional<PlacementAttempt> try_spots(const Sign& posting, std::span<const PlateSite> others,
                                            std::span<const PlacementAttempt> failed,
                                            const std::string& key) const;
  PlacementAttempt keep_in_place(const Sign& posting, bool has_failed,
                                 const std::string& key) const;
  /// The part of the reader's panorama that shows a point, or all of it.
  Picture picture_towards(NodeId reader, Vec2 point,
                          const std::function<Picture()>& panorama) const;
  RoadMask road_ahead(const std::function<Picture()>& panorama, const Eye& eye,
                      Heading ahead) const;
  bool is_clear_of_cameras(Vec2 point) const;
  PlacementAttempt attempt_at(const Sign& posting, const SignLayer& layer, const Picture& picture,
                              const std::string& key, bool retouch = true) const;

  RenderContext context_;
  StreetPlan plan_;
  const Catalogue* catalogue_;
  const InjectionModels* models_;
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
