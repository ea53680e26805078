#pragma once

#include "rulenav/streets/street_plan.h"

namespace rulenav::streets {

/// The links of the stretches about a node that one cannot see from it, in order. Pictures are
/// flat, so a street on another layer shows only where it is the way on, as a bridge or a tunnel
/// ahead is. What passes over or under that is then hidden too.
std::vector<LinkId> hidden_from(const StreetPlan& plan, NodeId node);

}  // namespace rulenav::streets
