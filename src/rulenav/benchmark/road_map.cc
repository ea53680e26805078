#include "rulenav/benchmark/road_map.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/streets/connected_parts.h"

namespace rulenav {
namespace {

/// A benchmark has signs only at the ways into a street without access. What lies inside is a part
/// of the graph that such signs lead into, and none out of.
std::vector<bool> inside_closed_streets(const osm::RoadMap& map) {
  const Graph& graph = map.graph;
  std::vector<bool> is_way_in(graph.link_count());
  for (const Rules rules = map.rules(); const Rule& rule : rules.all()) {
    if (rule.is_turn() || rule.regulation->category == kWrongWay) continue;
    for (const LinkId link : links_of(graph, rule.node, rule.forbidden))
      is_way_in[link.index()] = true;
  }
  const std::vector<NodeId> part_of = connected_parts(graph, [&](LinkId link) {
    const LinkId back = graph.reverse(link);
    return !is_way_in[link.index()] && !(back && is_way_in[back.index()]);
  });
  std::vector<std::size_t> sizes(graph.node_count());
  for (const NodeId part : part_of) ++sizes[part.index()];
  std::vector<bool> is_inside(graph.node_count());
  for (const auto end : {&Link::to, &Link::from}) {
    for (std::size_t index = 0; index < graph.link_count(); ++index) {
      const NodeId part = part_of[(graph.link(LinkId(index)).*end).index()];
      if (is_way_in[index]) is_inside[part.index()] = end == &Link::to;
    }
  }
  is_inside[std::ranges::max_element(sizes) - sizes.begin()] = false;
  std::vector<bool> closed(graph.link_count());
  for (std::size_t index = 0; index < closed.size(); ++index)
    closed[index] = is_inside[part_of[graph.link(LinkId(index)).from.index()].index()];
  return closed;
}

}  // namespace

osm::RoadMap read_map_or_benchmark(const fs::path& path, std::optional<Traveller> traveller,
                                   std::optional<osm::VehicleSize> size) {
  if (!fs::is_directory(path)) return osm::read_road_map(path, traveller, size);
  if (size) Source{path}.fail("a benchmark keeps no limits of size", "Give the extract itself");
  Benchmark benchmark = read_benchmark(path);
  if (traveller && traveller != benchmark.traveller) {
    Source{path}.fail(
        formatted("this benchmark's streets are a {}'s", name_of(benchmark.traveller)),
        "Give the extract itself, or leave out --traveller");
  }
  const std::string_view credit = benchmark.credit();
  std::vector<Regulation> regulations = std::move(benchmark.unsigned_rules);
  for (const SignedRegulation& each : regulations_of(benchmark.levels.rbegin()->second))
    regulations.push_back(*each.regulation);
  osm::RoadMap map{std::move(benchmark.graph), std::move(benchmark.catalogue), benchmark.traveller,
                   benchmark.u_turns,          std::move(regulations),         credit};
  if (benchmark.origin == kOsmOrigin) map.closed = inside_closed_streets(map);
  return map;
}

}  // namespace rulenav
