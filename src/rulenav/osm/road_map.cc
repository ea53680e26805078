#include "rulenav/osm/road_map.h"

#include "rulenav/osm/osmium.h"
#include "rulenav/osm/regulations.h"

namespace rulenav::osm {
namespace {

std::string reason_of(const Closure& closure, OsmId way) {
  if (closure.tag == nullptr)
    return formatted("w{} lies among streets for destination traffic", way);
  const std::string tag = text_of(*closure.tag);
  if (!closure.is_wrong_way()) return formatted("no access to w{} ({})", way, tag);
  return formatted("one-way street w{}{}", way, tag == "oneway=yes" ? "" : " (" + tag + ")");
}

void add_barriers(RoadMap& map, const Extract& extract, const Network& network,
                  const RealRules& rules, const Profile& profile) {
  for (const auto& [node, spot] : network.links_to_barrier) {
    const auto& [way, forward] = network.origins[spot.link.index()];
    const WayRules own = rules_of_node(extract.barriers().at(node), way->tags, profile);
    const Closure& stop = forward ? own.forward : own.backward;
    const Closure& closure = rules.closures[spot.link.index()];
    if (!stop) continue;
    if (stop.tag == closure.tag)
      map.reasons[{{}, spot.link}] = formatted("{} at n{}", text_of(*stop.tag), node);
    if (stop.kind == Closure::Kind::kBarrier && closure.kind == stop.kind)
      map.barriers.emplace(spot.link, spot.share);
  }
}

void add_ferries(RoadMap& map, const Extract& extract) {
  for (const auto& [id, way] : extract.ferries()) {
    const std::string_view name = way.tags["name"];
    RoadMap::Ferry ferry{
        formatted("the {} w{}{}", way.tags["route"], id, name.empty() ? "" : " " + excerpt(name))};
    for (const OsmId node : way.nodes) {
      if (const std::optional<LatLng> place = extract.location(node))
        ferry.course.push_back(*place);
    }
    map.ferries.push_back(std::move(ferry));
  }
}

/// It takes the network's graph.
RoadMap map_of(const Extract& extract, Network& network, const Profile& profile) {
  RealRules rules = real_rules(extract, network, profile);
  RoadMap map{.graph = std::move(network.graph),
              .traveller = profile.traveller,
              .credit = kOsmCredit,
              .size = profile.size,
              .bends = std::move(network.bends)};
  add_barriers(map, extract, network, rules, profile);
  add_ferries(map, extract);
  for (std::size_t index = 0; index < map.graph.link_count(); ++index) {
    Closure& closure = rules.closures[index];
    const bool spares_local_traffic = closure.kind == Closure::Kind::kDestination;
    map.street_names.push_back(network.street_of(LinkId(index)));
    map.destination_only.push_back(closure.is_local_street);
    map.closed.push_back(closure && !spares_local_traffic);
    if (closure)
      map.reasons.try_emplace({{}, LinkId(index)},
                              reason_of(closure, network.origins[index].way->id));
    closure.is_local_street = false;
    if (spares_local_traffic) closure = {};
  }
  map.regulations = regulations_for(rules, map.graph, map.catalogue, profile.traveller);
  for (const RealRules::Restriction& restriction : rules.restrictions) {
    for (const Sequence& links : restriction.sequences) {
      map.reasons[{links[links.size() - 2], links.back()}] =
          formatted("turn restriction r{}", restriction.id);
    }
  }
  rules.unused.append_range(rules.unenforced);
  for (const auto& [object, reason, tag, links] : rules.unused) {
    for (const LinkId link : links) map.not_applied.insert({link, {object, tag, reason}});
  }
  return map;
}

/// For trips that neither begin nor end in a street for destination traffic, as a benchmark's.
std::vector<Regulation> for_through_traffic(const RoadMap& map) {
  std::vector<Regulation> regulations = map.regulations;
  for (std::size_t index = 0; index < map.destination_only.size(); ++index) {
    const NodeId node = map.graph.link(LinkId(index)).from;
    const auto is_outside = [&](LinkId link) { return !map.destination_only[link.index()]; };
    if (!map.destination_only[index] ||
        std::ranges::none_of(map.graph.links_into(node), is_outside))
      continue;
    regulations.push_back(Regulation::closure(map.graph, LinkId(index),
                                              std::string(sign_for("vehicle", map.traveller))));
  }
  return regulations;
}

}  // namespace

std::string RoadMap::reason_for(const Rule& rule, LinkId link) const {
  const auto reason = reasons.find({rule.regulation->approach(), link});
  return reason == reasons.end() ? "" : reason->second;
}

RoadMap read_road_map(const fs::path& path, std::optional<Traveller> traveller,
                      std::optional<VehicleSize> size) {
  const Traveller who = traveller.value_or(Traveller::kCar);
  const Extract extract = read_extract(path);
  Network network = network_of(extract, who);
  return map_of(extract, network, {who, size.value_or(default_size(who))});
}

RoadMap read_editable_map(const fs::path& path, std::optional<Traveller> traveller) {
  const Traveller who = traveller.value_or(Traveller::kCar);
  const auto extract = std::make_shared<const Extract>(read_extract(path, true));
  Network network = network_of(*extract, who);
  RoadMap map = map_of(*extract, network, {who, default_size(who)});
  map.extract = extract;
  map.origins = std::move(network.origins);
  return map;
}

Rules rules_on(const Graph& graph, const RoadMap& map, const Source& source) {
  constexpr double kSameNode = 5;
  const auto node_for = [&](NodeId theirs) {
    const NodeId node = graph.nodes().find(map.graph.name(theirs));
    const Vec2 there = graph.plane().project(map.graph.nodes()[theirs].location);
    return node && (graph.position(node) - there).length() < kSameNode ? node : NodeId();
  };
  if (std::ranges::none_of(map.graph.node_ids(), [&](NodeId node) { return !!node_for(node); })) {
    source.fail("this map shares no node with the benchmark",
                "Give a map of the same streets, or a folder that `match-osm` made for its graph");
  }
  bool whole = true;
  const auto link_for = [&](LinkId theirs) {
    const NodeId from = node_for(map.graph.link(theirs).from);
    const NodeId to = node_for(map.graph.link(theirs).to);
    const LinkId link = from && to ? graph.find_link(from, to) : LinkId();
    whole = whole && link;
    return link;
  };
  std::vector<Regulation> carried;
  std::size_t lacking = 0;
  for (const Regulation& theirs : for_through_traffic(map)) {
    const Category& category = *map.catalogue.find(theirs.category);
    Regulation own = theirs.spelled_out(map.graph, category);
    if (own.links.empty() || !own.restricts(category, map.traveller)) continue;
    own.node = node_for(own.node);
    for (NodeId& node : own.within) node = node_for(node);
    std::ranges::sort(own.within);
    whole = own.node && !std::ranges::contains(own.within, NodeId());
    for (std::vector<LinkId>* links : {&own.links, &own.approaches, &own.after}) {
      for (LinkId& link : *links) link = link_for(link);
    }
    if (whole) {
      carried.push_back(std::move(own));
    } else {
      ++lacking;
    }
  }
  if (lacking > 0)
    warn(formatted("{}: {} rules are on links that the benchmark lacks.", source.file, lacking));
  return {graph, carried, map.catalogue, map.traveller};
}

}  // namespace rulenav::osm
