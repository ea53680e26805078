#pragma once

#include "rulenav/mapping/sign_watch.h"

namespace rulenav {

struct PhotoOptions {
  bool crop = false;  ///< The whole picture is one sign.
  /// Degrees from left to right; 360 is a panorama, whose centre is ahead. Without it, a picture
  /// that wraps like a panorama is one, and in any other every sign is taken to govern the move.
  std::optional<double> fov;
  std::optional<Manoeuvre> action;
};

struct PhotoReading {
  bool panorama = false;
  /// The best first. In a panorama a box may go on beyond the right edge.
  std::vector<SignReading> signs;
  std::optional<Ruling> ruling;  ///< On the action, as made at a crossroads.
  std::optional<Manoeuvre> instead;
  SightTally tally;
  std::string failure;  ///< Why the picture is of no use. No move is then safe.
  std::vector<SetAside> set_aside;
  /// Of the exits of a crossroads, which are in the order of the manoeuvres. None of these is safe.
  std::vector<BlindSpot> blind_spots;
  bool has_bearings = false;  ///< Whether their `turn` is known.

  const BlindSpot* blind_spot_of(Manoeuvre move) const {
    const auto spot = std::ranges::find(blind_spots, std::to_underlying(move), &BlindSpot::exit);
    return spot != blind_spots.end() ? &*spot : nullptr;
  }
};

PhotoReading read_photo(const Image& photo, const SignPipeline& pipeline,
                        const PhotoOptions& options);

}  // namespace rulenav
