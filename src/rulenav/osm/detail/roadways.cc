#include "rulenav/osm/detail/roadways.h"

#include "rulenav/core/text.h"
#include "rulenav/osm/detail/measures.h"

namespace rulenav::osm {
namespace {

// In metres. These are estimates, with some room for parked cars.
constexpr double kLane = 3.25;
constexpr double kBesideTheLanes = 1.5;
constexpr auto kWidthOfClass =
    std::to_array<std::pair<std::string_view, double>>({{"motorway", 15},
                                                        {"trunk", 14},
                                                        {"primary", 13},
                                                        {"secondary", 11},
                                                        {"tertiary", 9},
                                                        {"residential", 7.5},
                                                        {"unclassified", 7},
                                                        {"pedestrian", 7},
                                                        {"living_street", 6}});
/// Of the width of a two-way street of its class.
constexpr double kOneWayShare = 0.8;

bool is_roundabout(const Tags& tags) {
  return tags["junction"] == "roundabout" || tags["junction"] == "circular";
}

double width_of(const Tags& tags) {
  for (const std::string_view key : {"width:carriageway", "width"}) {
    if (const auto metres = metres_in(tags[key])) return *metres;
  }
  if (const auto lanes = parse_number(tags["lanes"])) return *lanes * kLane + kBesideTheLanes;
  const auto* known = std::ranges::find(kWidthOfClass, tags["highway"],
                                        &std::pair<std::string_view, double>::first);
  if (known == kWidthOfClass.end()) return kNarrowestStreet;
  return known->second * (tags["oneway"] == "yes" || is_roundabout(tags) ? kOneWayShare : 1);
}

int layer_of(const Tags& tags) {
  constexpr double kMostLayers = 10;
  if (const auto layer = parse_number(tags["layer"]))
    return static_cast<int>(std::clamp(*layer, -kMostLayers, kMostLayers));
  if (tags["tunnel"] == "yes") return -1;
  return tags["bridge"].empty() || tags["bridge"] == "no" ? 0 : 1;
}

/// What is left of one that the extract has cut is a one-way street.
void keep_whole_rings(const Graph& graph, std::vector<Roadway>& roadways) {
  const auto on_ring = [&](LinkId link) { return link && roadways[link.index()].roundabout; };
  std::vector<LinkId> waiting;
  for (std::size_t i = 0; i < roadways.size(); ++i) {
    if (roadways[i].roundabout) waiting.emplace_back(i);
  }
  while (!waiting.empty()) {
    const LinkId link = waiting.back();
    waiting.pop_back();
    const std::vector<LinkId> before = graph.links_into(graph.link(link).from);
    std::vector<LinkId> after = graph.links_into(graph.link(link).to);
    for (LinkId& each : after) each = graph.reverse(each);
    if (!on_ring(link) ||
        (std::ranges::any_of(before, on_ring) && std::ranges::any_of(after, on_ring)))
      continue;
    roadways[link.index()].roundabout = false;
    waiting.append_range(before);
    waiting.append_range(after);
  }
}

}  // namespace

std::vector<Roadway> roadways_of(const Network& network) {
  std::vector<Roadway> roadways(network.graph.link_count());
  for (const std::vector<LinkId>& links : network.links_of_way | std::views::values) {
    const Tags& tags = network.origins[links.front().index()].way->tags;
    const Roadway own{rounded(std::clamp(width_of(tags), kNarrowestStreet, kWidestStreet), 1),
                      layer_of(tags)};
    for (const LinkId link : links) {
      const LinkId back = network.graph.reverse(link);
      roadways[link.index()] = roadways[back.index()] = own;
      roadways[(tags["oneway"] == "-1" ? back : link).index()].roundabout = is_roundabout(tags);
    }
  }
  keep_whole_rings(network.graph, roadways);
  return roadways;
}

}  // namespace rulenav::osm
