#include "rulenav/osm/real_rules.h"

#include <set>

#include "rulenav/core/version.h"
#include "rulenav/streets/connected_parts.h"

namespace rulenav::osm {
namespace {

void add_way(RealRules& rules, const Way& way, const Extract& extract, const Network& network,
             const Profile& profile) {
  const std::string name = formatted("w{}", way.id);
  const auto placed = [&](OsmId node) { return extract.location(node).has_value(); };
  const auto links = network.links_of_way.find(way.id);
  if (!std::ranges::all_of(way.nodes, placed)) {
    rules.unused.push_back({name, "part of the way is clipped"});
  } else if (links == network.links_of_way.end()) {
    rules.unused.push_back({name, "the way has under two nodes"});
  }
  if (links == network.links_of_way.end()) return;
  const WayRules own = rules_of(way.tags, profile);
  std::vector<LinkId> both_ways;
  for (const LinkId link : links->second) {
    both_ways.insert(both_ways.end(), {link, network.graph.reverse(link)});
    rules.closures[link.index()] = own.forward;
    rules.closures[both_ways.back().index()] = own.backward;
  }
  for (const auto& [tag, reason] : own.unused)
    rules.unused.push_back({name, reason, tag, both_ways});
}

void add_barrier(RealRules& rules, OsmId node, const Tags& tags, const Network& network,
                 const Profile& profile) {
  const auto [first, last] = network.links_to_barrier.equal_range(node);
  std::map<std::pair<std::string, std::string>, std::vector<LinkId>> unused;
  for (const Network::Spot& spot : std::ranges::subrange(first, last) | std::views::values) {
    const auto& [way, forward] = network.origins[spot.link.index()];
    const WayRules own = rules_of_node(tags, way->tags, profile);
    Closure stop = forward ? own.forward : own.backward;
    Closure& closure = rules.closures[spot.link.index()];
    stop.is_local_street = stop.is_local_street || closure.is_local_street;
    if (stop && (!closure || closure.kind == Closure::Kind::kDestination)) closure = stop;
    for (const auto& entry : own.unused) {
      std::vector<LinkId>& links = unused[entry];
      if (entry.second != kPassableBarrier) links.push_back(spot.link);
    }
  }
  for (const auto& [entry, links] : unused)
    rules.unused.push_back({formatted("n{}", node), entry.second, entry.first, links});
}

/// Driveways, and back streets that can be reached only through streets for destination traffic,
/// are part of those.
void add_back_streets(RealRules& rules, const Extract& extract, const Network& network) {
  const Graph& graph = network.graph;
  const auto is_open = [&](LinkId link) {
    return !rules.closures[link.index()] || !rules.closures[graph.reverse(link).index()];
  };
  const std::vector<NodeId> part_of = connected_parts(graph, is_open);
  struct Part {
    std::string_view sign;  ///< Of a street for destination traffic that leads into it.
    std::size_t links = 0;
    bool has_streets = false;
    bool may_lead_on = false;  ///< It has a through road, or a street that the extract has clipped.
  };
  std::unordered_map<NodeId, Part> parts;
  const auto part = [&](std::size_t link) -> Part& {
    return parts[part_of[graph.link(LinkId(link)).to.index()]];
  };
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    if (rules.closures[index].kind == Closure::Kind::kDestination)
      part(index).sign = rules.closures[index].sign;
  }
  std::size_t most_links = 0;
  for (const auto& [id, links] : network.links_of_way) {
    const Way& way = extract.highways().at(id);
    const std::string_view kind = way.tags["highway"];
    const bool is_whole = std::ranges::all_of(
        way.nodes, [&](OsmId node) { return extract.location(node).has_value(); });
    const bool is_main =
        std::ranges::any_of(Names<5>{"motorway", "trunk", "primary", "secondary", "tertiary"},
                            [&](std::string_view main) { return kind.starts_with(main); });
    for (const LinkId link : links | std::views::filter(is_open)) {
      Part& own = part(link.index());
      most_links = std::max(most_links, ++own.links);
      own.has_streets = own.has_streets || kind != "service";
      own.may_lead_on = own.may_lead_on || is_main || !is_whole;
    }
  }
  std::vector<std::size_t> back_streets;
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const auto& [sign, links, has_streets, may_lead_on] = part(index);
    if (is_open(LinkId(index)) && !sign.empty() &&
        (!has_streets || (!may_lead_on && links < most_links)))
      back_streets.push_back(index);
  }
  for (const std::size_t index : back_streets) {
    Closure& closure = rules.closures[index];
    if (!closure) closure = {part(index).sign, Closure::Kind::kDestination};
    closure.is_local_street = true;
  }
}

/// By the approach: each passage that an `only_*` relation prescribes, and the relation.
using Prescribed = std::multimap<LinkId, std::pair<Sequence, OsmId>>;

/// Two `only_*` relations from one approach would ban each other's exit, and so every exit. Both
/// are left open. One that a `no_*` relation bans stays banned. Either conflict is listed.
void settle_conflicts(RealRules& rules, const Prescribed& prescribed) {
  const auto only = prescribed | std::views::values | std::views::values;
  const std::set<OsmId> prescribing(only.begin(), only.end());
  for (RealRules::Restriction& restriction : rules.restrictions) {
    if (restriction.sequences.empty()) continue;
    const bool is_only = prescribing.contains(restriction.id);
    std::map<OsmId, LinkId> rivals;
    std::erase_if(restriction.sequences, [&](const Sequence& banned) {
      const auto [first, last] = prescribed.equal_range(banned.front());
      bool is_prescribed = false;
      for (const auto& [links, other] : std::ranges::subrange(first, last) | std::views::values) {
        if (std::ranges::mismatch(banned, links).in1 != banned.end()) continue;
        rivals[other] = banned.front();
        is_prescribed = true;
      }
      return is_only && is_prescribed;
    });
    for (const auto& [rival, approach] : rivals) {
      rules.unused.push_back(
          {formatted("r{}", restriction.id),
           is_only ? "it conflicts with another only_* relation, so both exits are open"
                   : "it conflicts with an only_* relation, whose exit it bans",
           formatted("r{}", rival), std::vector<LinkId>(is_only ? 1 : 0, approach)});
    }
    if (restriction.sequences.empty())
      restriction.reason = "it conflicts with other only_* relations";
  }
}

void add_restrictions(RealRules& rules, const Extract& extract, const Network& network,
                      const Profile& profile) {
  Prescribed prescribed;
  for (const auto& [id, relation] : extract.restrictions()) {
    const auto turns = turns_of(relation, extract, network, profile);
    if (turns) {
      rules.restrictions.push_back({id, turns->banned});
      for (const Sequence& links : turns->prescribed) prescribed.insert({links[0], {links, id}});
      continue;
    }
    const auto& [reason, may_bind] = turns.error();
    rules.restrictions.push_back({id, {}, reason});
    if (may_bind) {
      rules.unenforced.push_back(
          {formatted("r{}", id), reason, "", links_concerned(relation, network)});
    }
  }
  settle_conflicts(rules, prescribed);
}

}  // namespace

RealRules real_rules(const Extract& extract, const Network& network, const Profile& profile) {
  RealRules rules{std::vector<Closure>(network.graph.link_count())};
  for (const Way& way : extract.highways() | std::views::values) {
    if (!is_street(way.tags, profile.traveller)) {
      ++rules.other_ways[way.tags["area"] == "yes" ? "area" : std::string(kind_of_way(way.tags))];
      continue;
    }
    add_way(rules, way, extract, network, profile);
  }
  for (const auto& [node, tags] : extract.barriers())
    add_barrier(rules, node, tags, network, profile);
  add_back_streets(rules, extract, network);
  add_restrictions(rules, extract, network, profile);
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
  for (const auto& [object, reason, tag, links] : rules.unused) {
    Json entry{{"object", object}, {"reason", reason}};
    if (!tag.empty()) entry["tag"] = tag;
    account["unused"].push_back(std::move(entry));
  }
  return account;
}

}  // namespace rulenav::osm
