#pragma once

#include "rulenav/association/surroundings.h"

namespace rulenav::association {

/// A line of streets through a place, with metres counted from there. Where its streets are not
/// known, it is taken to run straight on.
class Course {
 public:
  /// Where a point lies beside it.
  struct Station {
    double along = 0;
    double aside = 0;    ///< Metres to the right.
    Vec2 direction;      ///< Of the course there.
    double guessed = 0;  ///< Metres for which the course is a guess.
  };

  /// The street of an exit, both ways and straight on through its junctions.
  static Course of_exit(std::span<const Place> places, PlaceIndex place, ExitIndex exit);
  /// The way that the robot came, and straight on from there. It must have come from somewhere.
  static Course of_approach(std::span<const Place> places, const Stay& stay);

  Station station_of(Vec2 point) const;
  /// Those between the place and a station.
  int junctions_before(double along) const;
  /// Metres from the nearest junction to a station, if any is known.
  std::optional<double> from_a_junction(double along) const;
  /// Whether it runs along the link of that exit, in either direction.
  bool takes(Stance exit) const { return std::ranges::contains(exits_, exit); }

 private:
  /// Legs lead away from the place: with the course (1), or against it (-1).
  struct Leg {
    Vec2 start;
    Vec2 outwards;
    double from;
    double length;
    double way;
    bool known;
  };
  /// The end of the legs so far, on one side.
  struct End {
    PlaceIndex place;
    std::optional<ExitIndex> exit;
    Vec2 outwards;
    double way;
    double metres = 0;
  };

  Course(std::span<const Place> places, PlaceIndex place);
  /// Adds one leg. False if it is a guess, and so the last.
  bool extend(End& end);
  void follow(End end, double metres);

  std::span<const Place> places_;
  std::vector<Leg> legs_;
  std::vector<double> junctions_;
  std::vector<Stance> exits_;
};

}  // namespace rulenav::association
