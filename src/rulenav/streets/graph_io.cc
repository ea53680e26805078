#include "rulenav/streets/graph_io.h"

#include <set>

#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/table.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

void read_rows(const fs::path& path, const TableLayout& layout,
               const std::function<void(const Row&)>& visit) {
  if (for_each_row(read_text(path), layout, visit) == 0) {
    Source{path, 1}.fail("the file is empty, or has no row of data",
                         "Check the path, or copy the file again");
  }
}

NodeList read_nodes(const fs::path& path) {
  const TableLayout layout{{{"id", "pano-id", "panoid", "node", "node-id"},
                            {"yaw", "heading-deg", "heading", "pano-yaw-angle"},
                            {"lat", "coords.lat", "latitude"},
                            {"lng", "coords.lng", "lon", "longitude"}},
                           is_number};
  NodeList nodes;
  read_rows(path, layout, [&](const Row& row) {
    nodes.add({row.text(0), Heading(row.number(1)), {row.number(2), row.number(3)}}, row.source());
  });
  return nodes;
}

ColumnNames from_column() { return {"from", "start", "source", "start-panoid", "from-id"}; }
ColumnNames to_column() { return {"to", "end", "target", "end-panoid", "to-id"}; }

void read_touchdown_links(const fs::path& path, GraphBuilder& builder) {
  const NodeList& nodes = builder.nodes();
  const TableLayout layout{{from_column(), {"heading"}, to_column()}, [&](std::string_view cell) {
                             return nodes.find(cell) || is_number(cell);
                           }};
  read_rows(path, layout, [&](const Row& row) {
    builder.add_link({nodes.require(row.text(0), row.source()),
                      nodes.require(row.text(2), row.source()), Heading(row.number(1))},
                     row.source());
  });
}

void read_streetlearn_links(const fs::path& path, GraphBuilder& builder) {
  const NodeList& nodes = builder.nodes();
  const TableLayout layout{{from_column(), to_column()},
                           [&](std::string_view cell) { return bool(nodes.find(cell)); }};
  std::set<std::pair<NodeId, NodeId>> pairs;
  bool lists_both_ways = false;
  read_rows(path, layout, [&](const Row& row) {
    const NodeId from = nodes.require(row.text(0), row.source());
    const NodeId to = nodes.require(row.text(1), row.source());
    builder.connect(from, to, row.source());
    lists_both_ways = lists_both_ways || (from != to && pairs.contains({to, from}));
    pairs.emplace(from, to);
  });
  if (lists_both_ways) return;
  for (const auto& [start, end] : pairs) builder.connect(end, start, {path});
}

/// The file of the folder that has this name in any letter case, or this ending after a `*`.
fs::path find_file(const fs::path& folder, std::string_view pattern) {
  fs::path found;
  if (!fs::is_directory(folder)) return found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = folded(entry.path().filename().string());
    if (pattern.starts_with('*') ? !name.ends_with(pattern.substr(1)) : name != pattern) continue;
    if (name.starts_with('.')) continue;
    if (!found.empty()) {
      Source{folder}.fail(formatted("several files match {}", pattern), "Keep one graph a folder");
    }
    found = entry.path();
  }
  return found;
}

/// A file of links that was cut between two rows parses well, but strands nodes.
void warn_of_stranded_nodes(const Graph& graph, const fs::path& links) {
  const auto stranded =
      std::ranges::count_if(graph.node_ids(), [&](NodeId id) { return graph.exits(id).empty(); });
  if (stranded > 0) {
    warn(formatted("{}: no link leaves {} of the nodes. Check that the file is whole.",
                   links.string(), stranded));
  }
}

}  // namespace

Graph read_graph(const fs::path& folder) {
  struct Layout {
    std::string_view nodes;
    std::string_view links;
    void (*read_links)(const fs::path&, GraphBuilder&);
  };
  for (const fs::path& place : {folder, folder / "graph"}) {
    for (const Layout& layout : {Layout{"nodes.txt", "links.txt", read_touchdown_links},
                                 Layout{"*nodes.tsv", "*links.tsv", read_streetlearn_links}}) {
      const fs::path nodes = find_file(place, layout.nodes);
      if (nodes.empty()) continue;
      const fs::path links = find_file(place, layout.links);
      if (links.empty()) {
        Source{place / layout.links}.fail("it is missing", "Put it beside the file of nodes");
      }
      GraphBuilder builder(read_nodes(nodes));
      layout.read_links(links, builder);
      Graph graph = std::move(builder).build();
      warn_of_stranded_nodes(graph, links);
      if (const fs::path roadways = find_file(place, kRoadwaysFile); !roadways.empty())
        graph.set_roadways(read_roadways(read_text(roadways), graph));
      return graph;
    }
  }
  Source{folder}.fail("there is no graph here",
                      "Name a folder with nodes.txt and links.txt, or with StreetLearn's "
                      "*_nodes.tsv and *_links.tsv");
}

std::string nodes_text(const Graph& graph) {
  std::string text;
  for (const NodeId id : graph.node_ids()) {
    const Node& node = graph.nodes()[id];
    text += formatted("{},{},{},{}\n", node.name, node.yaw.degrees(), node.location.lat,
                      node.location.lng);
  }
  return text;
}

std::string links_text(const Graph& graph) {
  std::string text;
  for (const NodeId id : graph.node_ids()) {
    for (const Link& link : graph.exits(id)) {
      text += formatted("{},{},{}\n", graph.name(id), link.heading.degrees(), graph.name(link.to));
    }
  }
  return text;
}

std::string roadways_text(const Graph& graph) {
  if (!graph.has_roadways()) return "";
  std::string text = "from,to,width,layer,roundabout\n";
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const auto& [from, to, heading] = graph.link(LinkId(index));
    const auto [width, layer, roundabout] = graph.roadway(LinkId(index));
    const LinkId back = graph.reverse(LinkId(index));
    if (!roundabout && back && (to < from || graph.roadway(back).roundabout)) continue;
    text += formatted("{},{},{},{},{}\n", graph.name(from), graph.name(to), width, layer,
                      roundabout ? 1 : 0);
  }
  return text;
}

std::vector<Roadway> read_roadways(const TextFile& file, const Graph& graph) {
  constexpr double kMostLayers = 10;
  const NodeList& nodes = graph.nodes();
  const TableLayout layout{{from_column(), to_column(), {"width"}, {"layer"}, {"roundabout"}},
                           [&](std::string_view cell) { return bool(nodes.find(cell)); },
                           {3, 4}};
  std::vector<Roadway> roadways(graph.link_count());
  const auto read_row = [&](const Row& row) {
    const Source& source = row.source();
    const NodeId from = nodes.require(row.text(0), source);
    const LinkId link = graph.require_link(from, nodes.require(row.text(1), source), source);
    const double width = row.number(2);
    const double layer = row.text(3).empty() ? 0 : row.number(3);
    if (width < kNarrowestStreet || width > kWidestStreet) {
      source.fail(formatted("a street cannot be {} m wide", width),
                  formatted("Give {} to {} metres", kNarrowestStreet, kWidestStreet));
    }
    if (layer != std::round(layer) || std::abs(layer) > kMostLayers)
      source.fail(formatted("{} is no layer", layer), "Give a whole number from -10 to 10");
    if (const LinkId back = graph.reverse(link))
      roadways[back.index()] = {width, static_cast<int>(layer), roadways[back.index()].roundabout};
    roadways[link.index()] = {width, static_cast<int>(layer),
                              !row.text(4).empty() && row.number(4) != 0};
  };
  if (for_each_row(file, layout, read_row) == 0)
    Source{file.name, 1}.fail("the file has no row of data", "Copy it again, or delete it");
  return roadways;
}

void write_graph(const Graph& graph, const fs::path& folder) {
  check_replaceable(folder / "links.txt");
  write_output(folder / "nodes.txt", nodes_text(graph));
  write_output(folder / "links.txt", links_text(graph));
}

std::string fingerprint_of(const Graph& graph) {
  return fingerprint_of({nodes_text(graph), links_text(graph) + roadways_text(graph)});
}

}  // namespace rulenav
