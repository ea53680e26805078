#pragma once

#include <map>

#include "rulenav/mapping/sign_survey.h"
#include "rulenav/recording/detail/localisation.h"
#include "rulenav/rules/sign_match.h"

namespace rulenav {

/// A sign is reported if it is at least so likely to be there, as its category or as a restriction.
inline constexpr double kLeastReportedChance = 0.5;
/// On rendered drives, nearly every restriction below this is a shop's sign or is badly placed.
inline constexpr double kSureSignChance = 0.9;

/// A sign as it is reported.
struct Finding : RecordedSign {
  std::size_t id = 0;
  double first_time = 0;
  double last_time = 0;
  double best_time = 0;
  std::size_t best_frame = 0;
  std::string file;
  std::string picture;  ///< A JPEG of its best view.

  std::optional<LatLng> location;
  Heading compass;   ///< Where its face points, if it has a location.
  double error = 0;  ///< Of its location, in metres, with that of the track. Or else of its stand.
  /// Where it would stand and face at other offsets of the track's clock, if none was found.
  std::vector<std::pair<LatLng, Heading>> other_places;
  bool is_accepted = false;  ///< By someone who reviewed it.
  /// The moves that it forbids the robot from a time on, as that comes to it and turns.
  std::map<double, std::vector<std::string_view>> forbids;
  double passed_time = 0;  ///< It holds until then, in sight or not.
  /// Metres beyond a turn sign, if a map says where its junction is.
  std::optional<double> to_its_junction;
  std::string doubt;  ///< Why it may forbid the robot more than that.
  std::optional<SignMatch> match;
  bool contradicts = false;  ///< The map has its street one-way the other way.
  std::string uncertainty;   ///< Why its verdict is withheld.
};

inline bool is_a_turn_sign(const Category& category) {
  return !category.closes_link && !is_one_way_arrow(category.name);
}

/// Sets its location, its compass and its error.
void locate(Finding& sign, const Localisation& where);

/// Sets what it forbids the robot, and any doubt.
void interpret(Finding& sign, const Localisation& where, Traveller traveller);

/// Whether they say the same to those who come the same way.
bool look_alike(const Finding& a, const Finding& b);

/// Numbers the signs in the order in which they came. One that was passed twice is listed once, and
/// both passes get its id.
std::vector<Finding> distinct_signs(std::vector<Finding>& passes);

}  // namespace rulenav
