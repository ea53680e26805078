#pragma once

#include "rulenav/rules/manoeuvre.h"

namespace rulenav {

/// How the signs of a benchmark are placed. See docs/siting.md.
enum class Siting : std::uint8_t {
  kFixed,  ///< One sign for each rule, always at the stand of `stand_by_road`.
  kUs,
  kEurope,
  kUk,
  kEastAsia,
  kLatinAmerica,
  kMixed,     ///< For each regulation, any style but the UK's.
  kSurveyed,  ///< Where a map records them, and else in the region's style.
};
constexpr Names<8> names_of(Siting) {
  return {"fixed", "us", "europe", "uk", "east-asia", "latin-america", "mixed", "surveyed"};
}

/// Which moves the rules of built levels block.
enum class Mix : std::uint8_t {
  kPaper,      ///< Any, which is mostly a link in mid-block.
  kJunctions,  ///< At least half are turns at junctions.
  kEven,       ///< About as many turns as closures.
};
constexpr Names<3> names_of(Mix) { return {"paper", "junctions", "even"}; }

}  // namespace rulenav
