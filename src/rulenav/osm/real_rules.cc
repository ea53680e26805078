#include "rulenav/osm/real_rules.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/core/version.h"

namespace rulenav::osm {
namespace {

void add_way(RealRules& rules, const Way& way, const Extract& extract, const Network& network,
             Traveller traveller) {
  const std::string name = std::format("w{}", way.id);
  const auto placed = [&](OsmId node) { return extract.location(node).has_value(); };
  const auto links = network.links_of_way.find(way.id);
  if (!std::ranges::all_of(way.nodes, placed)) {
    rules.unused.push_back({name, "part of the way is clipped"});
  } else if (links == network.links_of_way.end()) {
    rules.unused.push_back({name, "the way has under two nodes"});
  }
  if (links == network.links_of_way.end()) return;
  const WayRules own = rules_of(way.tags, traveller);
  for (const LinkId link : links->second) {
    rules.closures[link.index()] = own.forward;
    rules.closures[network.graph.reverse(link).index()] = own.backward;
  }
  for (const auto& [tag, reason] : own.unused) rules.unused.push_back({name, reason, tag});
}

}  // namespace

RealRules real_rules(const Extract& extract, const Network& network, Traveller traveller) {
  RealRules rules{std::vector<Closure>(network.graph.link_count())};
  std::set<OsmId> barriers;
  for (const Way& way : extract.highways() | std::views::values) {
    if (!is_street(way.tags, traveller)) {
      ++rules.other_ways[way.tags["area"] == "yes" ? "area" : std::string(way.tags["highway"])];
      continue;
    }
    add_way(rules, way, extract, network, traveller);
    for (const OsmId node : way.nodes) {
      if (extract.barriers().contains(node)) barriers.insert(node);
    }
  }
  for (const OsmId node : barriers) {
    rules.unused.push_back({std::format("n{}", node), "a barrier is not a sign",
                            std::format("barrier={}", extract.barriers().at(node)["barrier"])});
  }
  for (const auto& [id, relation] : extract.restrictions()) {
    const auto sequences = sequences_of(relation, extract, network, traveller);
    rules.restrictions.push_back(
        {id, sequences.value_or(std::vector<Sequence>()), sequences.error_or("")});
    if (sequences && has_conditions(relation))
      rules.unused.push_back({std::format("r{}", id), "its conditional part is left out"});
  }
  return rules;
}

Json account_of(const RealRules& rules) {
  Json account{{"format", kFormatVersion},
               {"credit", kOsmCredit},
               {"restrictions", Json::array()},
               {"unused", Json::array()},
               {"other_ways", rules.other_ways}};
  for (const auto& [id, sequences, reason] : rules.restrictions) {
    Json entry{{"id", id}, {"enforced", !sequences.empty()}};
    if (sequences.empty()) entry["reason"] = reason;
    account["restrictions"].push_back(std::move(entry));
  }
  for (const auto& [object, reason, tag] : rules.unused) {
    Json entry{{"object", object}, {"reason", reason}};
    if (!tag.empty()) entry["tag"] = tag;
    account["unused"].push_back(std::move(entry));
  }
  return account;
}

}  // namespace rulenav::osm
