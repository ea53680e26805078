#pragma once

#include "rulenav/mapping/detail/sign_track.h"
#include "rulenav/mapping/map_options.h"

namespace rulenav::mapping {

/// One thing that a sign may govern.
struct Claim {
  enum class Kind : std::uint8_t {
    kClosure,
    kApproach,  ///< `exit` is the way in, or one past the last for a way in that is no exit.
    kOneWayOut,
    kOneWayIn,
    kDriven,  ///< No sign's: the robot has left by this exit, and took that to be legal.
  };

  Kind kind = Kind::kClosure;
  StreetMemory::PlaceIndex place = 0;
  ExitIndex exit = 0;
  ManoeuvreSet allows;  ///< On an approach.
  double share = 0;     ///< The chance that it governs this, if it is what it seems.
  const Category* category = nullptr;
  double chance = 0;  ///< That it is.
  std::size_t sign = 0;
  double share_alone = 0;  ///< Before other signs were heeded.

  bool is_one_way() const { return kind == Kind::kOneWayOut || kind == Kind::kOneWayIn; }
};

/// The streets round the robot.
struct Surroundings {
  const StreetMemory* memory;
  std::span<const StreetMemory::PlaceIndex> places;
  const TrackerOptions* options;
  const Constants* constants;
  /// The way that the robot came to the present place, if that was by none of its exits.
  std::optional<Heading> approach;
  bool in_the_road = false;      ///< See StreetMap::add_place.
  double arrows_a_junction = 1;  ///< So far.
  /// The restrictions nearby, which may stand in a pair with a sign or share its pole.
  std::span<const SignTrack* const> neighbours;
};

/// The posterior over what a sign governs, if it is of that category. What the shares leave of 1 is
/// for streets not yet seen, or for nothing. A closure in mid-block may claim several short links.
std::vector<Claim> claims_of(const SignTrack& sign, const Category& category,
                             const Surroundings& surroundings);

}  // namespace rulenav::mapping
