#include "bindings.h"
#include "rulenav/agents/teacher.h"
#include "rulenav/benchmark/audit.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/rules/rules_io.h"
#include "rulenav/streets/distances.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav::python {
namespace {

/// `columns` neighbouring fields of each record, where they lie.
template <class T, class Record>
View<T, 2> fields_of(const void* first, std::size_t records, std::size_t columns) {
  static_assert(sizeof(Record) % sizeof(T) == 0);
  return {static_cast<const T*>(first), {records, columns}, {}, {sizeof(Record) / sizeof(T), 1}};
}

template <class Record>
View<double> degrees_of(const Heading* first, std::size_t records) {
  return {reinterpret_cast<const double*>(first), {records}, {}, {sizeof(Record) / sizeof(double)}};
}

void bind_graph(nb::module_& module) {
  nb::class_<Graph>(module, "Graph",
                    "A street graph. Its arrays are read-only views, by node index.")
      .def(
          "__init__",
          [](Graph* self, const fs::path& folder) { new (self) Graph(read_graph(folder)); },
          "folder"_a, WithoutGil())
      .def("__len__", &Graph::node_count)
      .def(
          "name",
          [](const Graph& graph, std::size_t index) {
            if (index >= graph.node_count()) throw nb::index_error();
            return graph.name(NodeId(index));
          },
          "index"_a)
      .def(
          "index",
          [](const Graph& graph, std::string_view node) { return node_named(graph, node).index(); },
          "node"_a)
      .def_prop_ro(
          "locations",
          [](const Graph& graph) {
            return fields_of<double, Node>(&graph.nodes()[NodeId(0)].location, graph.node_count(),
                                           2);
          },
          "Latitude and longitude.")
      .def_prop_ro("yaws",
                   [](const Graph& graph) {
                     return degrees_of<Node>(&graph.nodes()[NodeId(0)].yaw, graph.node_count());
                   })
      .def_prop_ro(
          "links",
          [](const Graph& graph) {
            return fields_of<std::uint32_t, Link>(graph.exits(NodeId(0)).data(), graph.link_count(),
                                                  2);
          },
          "The nodes that each link is from and to.")
      .def_prop_ro(
          "headings",
          [](const Graph& graph) {
            const Heading* first =
                graph.link_count() > 0 ? &graph.link(LinkId(0)).heading : nullptr;
            return degrees_of<Link>(first, graph.link_count());
          },
          "Of each link.")
      .def(
          "exits",
          [](const Graph& graph, std::string_view node) {
            std::vector<std::pair<double, std::string>> exits;
            for (const Link& link : graph.exits(node_named(graph, node)))
              exits.emplace_back(link.heading.degrees(), graph.name(link.to));
            return exits;
          },
          "node"_a, "The heading of each, and where it leads.")
      .def(
          "distance",
          [](const Graph& graph, std::string_view a, std::string_view b) {
            const Hops hops = distance_between(graph, node_named(graph, a), node_named(graph, b));
            return hops < kUnreachable ? std::optional(hops) : std::nullopt;
          },
          "a"_a, "b"_a, WithoutGil(), "In links, either way along them.");
}

std::map<std::string_view, double> score_path(const OpenBenchmark& open, int level,
                                              std::size_t index, const Texts& path) {
  const Graph& graph = open.contents.graph;
  const Episode& episode = open.contents.episodes.at(index);
  if (path.empty() || path.size() > kMaxPathNodes ||
      node_named(graph, path.front()) != episode.start()) {
    throw Error("this is no path of the episode",
                formatted("Begin at its start, and give at most {} nodes", kMaxPathNodes));
  }
  const Rules rules = open.contents.rules(level);
  Walk walk(graph, rules, {.max_moves = kMaxPathNodes}, episode.start(), episode.start_heading);
  for (const std::string& name : path) {
    const NodeId next = node_named(graph, name);
    if (next != walk.state().node) walk.take(graph.require_link(walk.state().node, next, {"path"}));
  }
  return by_name(Scorer(graph).score(walk.trace(), episode.route, rules.mask(),
                                     legal_route_of(graph, rules.mask(), episode)));
}

std::vector<std::optional<Texts>> legal_routes(const OpenBenchmark& open, int level,
                                               int max_moves) {
  const auto& [graph, episodes] = std::tie(open.contents.graph, open.contents.episodes);
  if (max_moves < 1 || std::cmp_greater_equal(max_moves, kMaxPathNodes))
    throw Error("max_moves is out of range", formatted("Give 1 to {}", kMaxPathNodes - 1));
  const Rules rules = open.contents.rules(level);
  std::vector<std::optional<Texts>> routes(episodes.size());
  parallel_for(routes.size(), [&](std::size_t i) {
    const std::vector<NodeId> route =
        legal_reference_route(graph, rules.mask(), episodes[i], max_moves);
    if (route.back() == episodes[i].goal()) routes[i] = names_of_nodes(graph, route);
  });
  return routes;
}

void bind_benchmark(nb::module_& module) {
  nb::class_<OpenBenchmark>(module, "Benchmark")
      .def(
          "__init__",
          [](OpenBenchmark* self, const fs::path& folder) {
            new (self) OpenBenchmark{fs::absolute(folder), read_benchmark(folder)};
          },
          "folder"_a, WithoutGil())
      .def_ro("folder", &OpenBenchmark::folder)
      .def_prop_ro("graph",
                   [](const OpenBenchmark& open) -> const Graph& { return open.contents.graph; })
      .def_prop_ro("traveller",
                   [](const OpenBenchmark& open) { return name_of(open.contents.traveller); })
      .def_prop_ro("levels",
                   [](const OpenBenchmark& open) {
                     return std::views::keys(open.contents.levels) | std::ranges::to<std::vector>();
                   })
      .def("episode_rows",
           [](const OpenBenchmark& open) {
             std::vector<std::tuple<std::string, std::string, Texts, double>> rows;
             rows.reserve(open.contents.episodes.size());
             for (const Episode& each : open.contents.episodes) {
               rows.emplace_back(each.id, each.instruction,
                                 names_of_nodes(open.contents.graph, each.route),
                                 each.start_heading.degrees());
             }
             return rows;
           })
      .def(
          "postings_text",
          [](const OpenBenchmark& open, int level) {
            return postings_text(open.contents.rules(level), open.contents.graph);
          },
          "level"_a, WithoutGil())
      .def(
          "regulations_text",
          [](const OpenBenchmark& open, int level) {
            return regulations_text(open.contents.rules(level), open.contents.graph);
          },
          "level"_a, WithoutGil())
      .def(
          "audit_text",
          [](const OpenBenchmark& open) {
            Json levels = Json::array();
            for (const LevelAudit& level : audit(open.contents)) levels.push_back(to_json(level));
            return json_text(levels);
          },
          WithoutGil())
      .def("legal_routes", legal_routes, "level"_a, "max_moves"_a, WithoutGil())
      .def("score_path", score_path, "level"_a, "episode"_a, "path"_a, WithoutGil());
}

}  // namespace

std::vector<std::string> names_of_nodes(const Graph& graph, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(graph.name(node));
  return names;
}

std::map<std::string_view, double> by_name(const Scores& scores) {
  std::map<std::string_view, double> values;
  for (const Metric metric : kMetrics) values[name_of(metric)] = scores[metric];
  return values;
}

void bind_world(nb::module_& module) {
  bind_graph(module);
  bind_benchmark(module);
}

}  // namespace rulenav::python
