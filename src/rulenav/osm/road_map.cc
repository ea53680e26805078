#include "rulenav/osm/road_map.h"

#include "rulenav/osm/osmium.h"
#include "rulenav/osm/signs.h"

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

RoadMap map_of_extract(const Extract& extract, const Profile& profile) {
  Network network = network_of(extract, profile.traveller);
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
  map.postings = signs_for(rules, map.graph, map.catalogue, profile.traveller);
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
std::vector<Posting> signs_for_through_traffic(const RoadMap& map) {
  std::vector<Posting> signs = map.postings;
  for (std::size_t index = 0; index < map.destination_only.size(); ++index) {
    const NodeId node = map.graph.link(LinkId(index)).from;
    const auto is_outside = [&](LinkId link) { return !map.destination_only[link.index()]; };
    if (!map.destination_only[index] ||
        std::ranges::none_of(map.graph.links_into(node), is_outside))
      continue;
    signs.push_back(map.closure_of(LinkId(index), sign_for("vehicle", map.traveller)));
  }
  return signs;
}

}  // namespace

Posting RoadMap::closure_of(LinkId link, std::string_view category) const {
  return {.category = std::string(category),
          .node = graph.link(link).from,
          .closes = ExitSet().set(graph.exit_index(link))};
}

std::string RoadMap::reason_for(const Rule& rule, LinkId link) const {
  const auto reason = reasons.find({rule.posting.approach, link});
  return reason == reasons.end() ? "" : reason->second;
}

RoadMap read_road_map(const fs::path& path, std::optional<Traveller> traveller,
                      std::optional<VehicleSize> size) {
  const Traveller who = traveller.value_or(Traveller::kCar);
  return map_of_extract(read_extract(path), {who, size.value_or(default_size(who))});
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
  std::vector<Posting> postings;
  std::size_t lacking = 0;
  const Rules rules(map.graph, signs_for_through_traffic(map), map.catalogue, map.traveller);
  for (const Rule& rule : rules.all()) {
    if (rule.forbidden.none()) continue;
    whole = true;
    Posting posting{.category = rule.posting.category,
                    .node = node_for(rule.posting.node),
                    .action_codes = rule.posting.action_codes};
    if (rule.posting.approach) posting.approach = link_for(rule.posting.approach);
    for (const LinkId link : rule.posting.after) posting.after.push_back(link_for(link));
    for (ExitIndex exit = 0; exit < map.graph.exits(rule.posting.node).size(); ++exit) {
      if (!rule.forbidden[exit]) continue;
      if (const LinkId link = link_for(map.graph.exit_link(rule.posting.node, exit)))
        (posting.approach ? posting.bans : posting.closes).set(graph.exit_index(link));
    }
    if (whole) {
      postings.push_back(std::move(posting));
    } else {
      ++lacking;
    }
  }
  if (lacking > 0)
    warn(formatted("{}: {} rules are on links that the benchmark lacks.", source.file, lacking));
  return {graph, postings, map.catalogue, map.traveller};
}

}  // namespace rulenav::osm
