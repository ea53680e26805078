#pragma once

#include "rulenav/rules/highway_code.h"
#include "rulenav/rules/open_moves.h"

namespace rulenav {

/// Metres: the standard deviation of a map's error and a good receiver's together.
inline constexpr double kUsualSignError = 2.5;

/// What a sign whose position is not sure most likely forbids.
struct SignMatch {
  Regulation regulation;
  bool is_known = false;  ///< The rules that were given already forbid all that it does.
  double chance = 0;      ///< That it is for this, and for no other street.
};

/// The moves that a turn sign bans and a mask does not. Maps seldom record that such a sign also
/// bans turning round, so that is left out unless it bans no more.
std::vector<Move> unmapped_turns(const Graph& graph, const MoveMask& known, const Regulation& ban);

/// Whether a mask forbids all that a sign does. Maps close a street only at its way in.
bool is_borne_out(const Graph& graph, const MoveMask& known, const Regulation& regulation);

/// Applies the code to places and facings all about those that were measured. Of two readings that
/// are about as common, it takes the one that the known rules bear out. None if no street fits.
std::optional<SignMatch> match_sign(const StreetPlan& plan, const MoveMask& known,
                                    const Category& category, Vec2 position, Heading facing,
                                    double error = kUsualSignError);

}  // namespace rulenav
