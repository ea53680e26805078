#pragma once

#include "rulenav/osm/real_rules.h"

namespace rulenav::osm {

/// A map's rules, carried onto another graph of the same streets.
struct Match {
  RealRules rules;
  std::vector<bool> matched;  ///< By link of that graph.
  /// Links by a street of the map that run along none, or along several that disagree.
  std::vector<std::pair<LinkId, std::string>> unmatched;
};

/// Each link takes the rules of the nearest street that runs its way.
Match match_rules(const Extract& extract, Traveller traveller, const Graph& graph);

}  // namespace rulenav::osm
