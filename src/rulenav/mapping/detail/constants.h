// What the mapper assumes of how common signs are, and of a reader's errors. `./run bench
// fit_beliefs` fits and rewrites these. Where signs stand is in claims.cc, and is not fitted.

#pragma once

namespace rulenav::mapping {

struct Constants {
  // The chances of a sign for one exit of a junction, or for one approach.
  double closure_at_a_junction = 0.0125;
  double turn_at_a_junction = 0.1;
  double arrow_at_a_junction = 0.6;
  double arrow_for_one_approach = 0.005;

  // How many there are in a metre of street, or in a square metre for those that govern nothing.
  double closures = 0.001;
  double turn_signs = 0.001;
  double arrows = 0.000476;
  double junctions = 0.00625;
  double side_streets = 0.0158;
  double strays = 0.000127;
  /// Where many arrows have been seen, junctions not yet seen have more signs too: by this power.
  double crowding = 0.25;
  /// How much likelier two like signs are to face along the street that runs between them.
  double pairing = 3;
  /// The standard deviation of a link's length, as a share of the usual one.
  double link_spread = 0.125;

  // The odds that a one-way street goes straight on through a junction: as judged at the junction,
  // and from the street before it and after it.
  double one_way_across = 6.35;
  double one_way_upstream = 0.118;
  double one_way_downstream = 1.5;
  /// The chance that a street is one-way in a given direction, before any sign is seen.
  double one_way_streets = 0.4;
  /// The factor on the odds of that, if the robot has driven it in the other.
  double wrong_way = 0.00992;
  /// Likewise, on the odds that it has just passed a closure.
  double already_passed = 0.3;

  /// The odds that a sign is real before its views are weighed, and the log odds that one adds.
  double real = 0.37;
  double view_weight = 4.71;
  /// The odds of finding a large sign, and the size in pixels at which half as many are found.
  double found = 1.89;
  double half_found_pixels = 8.8;
  /// The odds that a sign was hidden from all the views further off than its nearest.
  double hidden = 0.1;
  /// In squared standard deviations: the largest misfit of a detection to its sign, and of two
  /// signs that are one.
  double same_sign = 11.2;
  double twins = 1.89;

  // Standard deviations: of an edge in pixels, and besides that of ratios of lengths.
  double edge_error = 1.2;
  double height_error = 0.04;
  double aspect_error = 0.08;
  double taper_error = 0.101;
};

inline constexpr Constants kFitted;

inline double chance_from_odds(double odds) { return odds / (1 + odds); }

}  // namespace rulenav::mapping
