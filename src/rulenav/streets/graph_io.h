#pragma once

#include <string>

#include "rulenav/core/files.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

/// Reads a folder with Touchdown's nodes.txt and links.txt, or StreetLearn's *_nodes.tsv and
/// *_links.tsv, and any roadways.txt. They may also lie in its subfolder `graph`.
Graph read_graph(const fs::path& folder);

std::string nodes_text(const Graph& graph);
std::string links_text(const Graph& graph);

inline constexpr std::string_view kRoadwaysFile = "roadways.txt";
/// Empty if the graph has none of its own.
std::string roadways_text(const Graph& graph);
/// By link. One that the file leaves out has the usual roadway.
std::vector<Roadway> read_roadways(const TextFile& file, const Graph& graph);

/// Writes nodes.txt and links.txt. Reading them gives the same graph, but for its roadways.
void write_graph(const Graph& graph, const fs::path& folder);

/// Equal for equal graphs, however their files were laid out.
std::string fingerprint_of(const Graph& graph);

}  // namespace rulenav
