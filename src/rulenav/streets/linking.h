#pragma once

#include "rulenav/streets/graph.h"

namespace rulenav {

struct LinkingOptions {
  double min_spacing = 3;  ///< Metres. A place this near to an earlier one is left out.
  double max_link = 30;
};

/// Links two places unless a third is nearer to both: the relative neighbourhood graph. So a line
/// of places becomes a street, and lines that meet become a junction.
Graph link_places(NodeList places, const LinkingOptions& options = {});

/// How many nodes each connected part has, the largest first.
std::vector<std::size_t> part_sizes(const Graph& graph);

}  // namespace rulenav
