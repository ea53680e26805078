#pragma once

#include "rulenav/osm/real_rules.h"
#include "rulenav/rules/sign.h"

namespace rulenav::osm {

/// Just what the rules forbid, link by link. A street without access is closed at each way in, and
/// a one-way street on each link.
std::vector<Regulation> regulations_for(const RealRules& rules, const Graph& graph,
                                        const Catalogue& catalogue, Traveller traveller);

/// One for each, at the fixed stand.
std::vector<Sign> fixed_signs(std::span<const Regulation> regulations, const Graph& graph,
                              const Catalogue& catalogue);

}  // namespace rulenav::osm
