// The names of turns: at one node from link to link, and at an intersection from arm to arm.

#pragma once

#include "rulenav/rules/regulation.h"
#include "rulenav/streets/intersections.h"

namespace rulenav {

/// The manoeuvre of each exit of the node that `arrival` leads to.
std::vector<Manoeuvre> manoeuvres_after(const Graph& graph, LinkId arrival);

/// One arm of an intersection, as a way into it.
struct Approach {
  IntersectionId intersection;
  std::size_t arm = 0;
};

/// None unless the link enters an intersection.
std::optional<Approach> approach_by(const Graph& graph, LinkId link);

/// The manoeuvre to each arm, for one who comes in `askew` degrees to the right.
std::vector<Manoeuvre> manoeuvres_from(const Graph& graph, Approach approach, double askew = 0);

/// From arm to arm if the links enter and leave one intersection, and else at the node between
/// them.
Manoeuvre manoeuvre_between(const Graph& graph, LinkId in, LinkId out);

/// What a sign of the category bans on that approach. None if it makes no sense there.
std::optional<Regulation> turn_ban(const Graph& graph, Approach approach, const Category& category);

/// Whether it would ban the same arms for a driver who judged their angles a little otherwise.
bool is_beyond_doubt(const Graph& graph, Approach approach, const Category& category);

/// Where a route enters and leaves the intersection that its node of that index is in. The links
/// are none if it starts or ends within, and are its own in mid-block.
std::pair<LinkId, LinkId> way_through(const Graph& graph, std::span<const NodeId> route,
                                      std::size_t index);

}  // namespace rulenav
