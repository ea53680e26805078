#pragma once

#include "rulenav/osm/real_rules.h"
#include "rulenav/rules/catalogue.h"
#include "rulenav/rules/posting.h"

namespace rulenav::osm {

/// Signs that forbid just what the rules do. A street without access has one at each way in. A
/// one-way street has one on each link, since a traveller could turn round at any node.
std::vector<Posting> signs_for(const RealRules& rules, const Graph& graph,
                               const Catalogue& catalogue, Traveller traveller);

}  // namespace rulenav::osm
