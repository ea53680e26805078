#pragma once

#include "rulenav/streets/graph.h"

namespace rulenav {

/// Gives a graph that has no roadways a width for each street, by the seed. A street keeps its
/// width while it runs straight on. Most are narrow.
void draw_widths(Graph& graph, std::uint64_t seed);

/// Narrows each street that runs beside another, so that a sign can stand between them.
void leave_medians(Graph& graph);

/// Keeps layers and roundabouts.
void set_one_width(Graph& graph, double width);

}  // namespace rulenav
