// The highway code: what a sign forbids, from where it stands and which way it faces. It is the one
// place that says so of true signs and true streets. docs/code.md has it in words.

#pragma once

#include "rulenav/rules/sign.h"
#include "rulenav/streets/intersections.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

inline constexpr std::string_view kRoundaboutSign = "roundabout";
/// The category of the regulations of one-way streets and roundabouts.
inline constexpr std::string_view kWrongWay = "no-entry";

/// Whether the code forbids the traveller anything for a sign of this category.
bool binds(const Category& category, Traveller traveller);

/// The way that a one-way arrow points, by the way that it faces.
inline Heading pointing_of(const Category& arrow, Heading facing) {
  return facing.turned(arrow.allows.contains(Manoeuvre::kRight) ? -90 : 90);
}

/// What a sign at a point of the plan forbids those whom it binds, with its links spelled out.
/// None if it is for no street.
std::optional<Regulation> regulation_by(const StreetPlan& plan, const Category& category,
                                        Vec2 position, Heading facing, TrafficSide side);

/// All that these signs forbid the traveller. It does not look at which regulations they name.
std::vector<Regulation> apply_code(const StreetPlan& plan, std::span<const Sign> signs,
                                   const Catalogue& catalogue, Traveller traveller,
                                   TrafficSide side);

/// The wrong way along a street, from its mouth. None if the graph has no link that way.
std::optional<Regulation> wrong_way_along(const Graph& graph, StreetId street);
/// Traffic that keeps right goes round anticlockwise.
Regulation wrong_way_round(const Graph& graph, IntersectionId roundabout, TrafficSide side);

}  // namespace rulenav
