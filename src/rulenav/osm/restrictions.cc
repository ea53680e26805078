#include "rulenav/osm/restrictions.h"

#include "rulenav/osm/detail/tag_values.h"
#include "rulenav/rules/sign.h"
#include "rulenav/rules/turns.h"

namespace rulenav::osm {
namespace {

using Reason = std::unexpected<Unenforced>;
template <class T>
using OrReason = std::expected<T, Unenforced>;

Reason harmless(std::string reason) { return Reason({std::move(reason), false}); }

struct RestrictionKind {
  bool is_only = false;
  std::optional<Manoeuvre> manoeuvre;  ///< Some, such as `no_entry`, name none.
  bool always = false;
};

std::optional<RestrictionKind> kind_named(std::string_view value) {
  const std::string word = folded(value);
  // A ban on turning on red forbids no turn on green.
  if (word.ends_with("-on-red")) return std::nullopt;
  // In the order of Manoeuvre.
  constexpr Names<4> kTurns{"straight-on", "left-turn", "right-turn", "u-turn"};
  for (std::size_t i = 0; i < kTurns.size(); ++i) {
    if (word == formatted("no-{}", kTurns[i]) || word == formatted("only-{}", kTurns[i]))
      return RestrictionKind{word.starts_with("only"), static_cast<Manoeuvre>(i)};
  }
  // The members say which move is meant, however it is spelt.
  if (!word.starts_with("no-") && !word.starts_with("only-")) return std::nullopt;
  return RestrictionKind{word.starts_with("only")};
}

/// Each that binds the traveller at some time.
OrReason<std::vector<RestrictionKind>> kinds_for(const Tags& tags, const Profile& profile) {
  const Traveller traveller = profile.traveller;
  const Reason not_ours = harmless(formatted("it does not apply to a {}", name_of(traveller)));
  std::vector<std::string> keys;
  bool addressed = tags["type"] == "restriction" && !uses_pavements(traveller);
  for (const std::string_view mode : modes_of(traveller)) {
    if (std::ranges::contains(values_of(tags["except"]), folded(mode))) return not_ours;
    keys.push_back(formatted("restriction:{}", mode));
    addressed = addressed || tags["type"] == keys.back();
  }
  if (addressed) keys.emplace_back("restriction");
  const auto is_known = [](std::string_view value) {
    return kind_named(value) || among(value, {"none", "no", "stop", "give_way"}) ||
           value.ends_with("_on_red");
  };
  UnusedTags unknown;
  const auto [values, is_settled] = possible_values(tags, keys, {profile}, is_known, unknown);
  const bool has_hours =
      std::ranges::any_of(Names<4>{"day_on", "hour_on", "time", "opening_hours"},
                          [&](std::string_view key) { return !tags[key].empty(); });
  std::vector<RestrictionKind> kinds;
  for (const TagValue& each : values) {
    std::optional<RestrictionKind> kind = kind_named(each.value);
    if (!kind) continue;
    kind->always = is_settled && values.size() == 1 && !has_hours;
    kinds.push_back(*kind);
  }
  if (kinds.empty()) return unknown.empty() ? not_ours : Reason({"its value is unknown"});
  if (uses_pavements(traveller)) return Reason({"no turn sign binds a pedestrian"});
  return kinds;
}

struct Members {
  std::vector<const Way*> from;
  std::vector<const Way*> via;
  std::vector<const Way*> to;  ///< Null for one that is no street of the map.
  std::vector<OsmId> via_nodes;
};

OrReason<Members> members_of(const Relation& relation, const Extract& extract,
                             const Network& network, Traveller traveller, bool is_only) {
  const std::string clipped = "it is clipped: the map lacks a member, or its nodes";
  const Reason malformed({"its members are not from, via and to"});
  Members members;
  const std::map<std::string_view, std::vector<const Way*>*> lists{
      {"from", &members.from}, {"via", &members.via}, {"to", &members.to}};
  Unenforced lacking;
  for (const auto& [type, id, role] : relation.members) {
    if (!lists.contains(role)) continue;
    if (type == 'n' && role == "via") {
      if (!extract.location(id)) return harmless(clipped);
      members.via_nodes.push_back(id);
      continue;
    }
    if (type != 'w') return malformed;
    const auto way = extract.highways().find(id);
    if (network.links_of_way.contains(id)) {
      lists.at(role)->push_back(&way->second);
    } else if (is_only && role == "to") {
      // Though the one way on cannot be taken, the others stay forbidden.
      members.to.push_back(nullptr);
    } else {
      const bool is_clipped =
          way == extract.highways().end() || is_street(way->second.tags, traveller);
      lacking = {is_clipped ? clipped : "a member is no street for this traveller",
                 is_only && role == "via"};
      if (role == "via") return Reason(lacking);
    }
  }
  if (members.from.empty() || members.to.empty())
    return lacking.reason.empty() ? malformed : Reason(lacking);
  constexpr std::size_t kMostOfARole = 64;
  if (members.via_nodes.size() + std::min(members.via.size(), 1UZ) != 1 ||
      std::max({members.from.size(), members.via.size(), members.to.size()}) > kMostOfARole) {
    return malformed;
  }
  return members;
}

/// The links by which a way leads away from one of its ends. Empty if it has no single end there.
Sequence leaving(const Network& network, const Way& way, NodeId end) {
  const Graph& graph = network.graph;
  Sequence links = network.links_of_way.at(way.id);
  const bool starts = graph.link(links.front()).from == end;
  if (starts == (graph.link(links.back()).to == end)) return {};
  if (!starts) {
    std::ranges::reverse(links);
    for (LinkId& link : links) link = graph.reverse(link);
  }
  return links;
}

/// From the last link of `from` to the first of `to`, which is none if `to` is null. Empty if they
/// do not meet so.
Sequence passage(const Network& network, const Way& from, NodeId node, std::vector<const Way*> via,
                 const Way* to) {
  const Graph& graph = network.graph;
  const Sequence back = leaving(network, from, node);
  if (back.empty()) return {};
  Sequence links{graph.reverse(back.front())};
  // Mappers list the via ways in any order.
  while (!via.empty()) {
    const auto next = std::ranges::find_if(
        via, [&](const Way* way) { return !leaving(network, *way, node).empty(); });
    if (next == via.end()) return {};
    for (const LinkId link : leaving(network, **next, node)) {
      if (graph.link(link).from != std::exchange(node, graph.link(link).to)) return {};
      links.push_back(link);
    }
    via.erase(next);
  }
  const Sequence onwards = to == nullptr ? Sequence(1) : leaving(network, *to, node);
  if (onwards.empty()) return {};
  links.push_back(onwards.front());
  return links;
}

/// For ways that run on through the via node, where they should have been split: the turns from
/// one to the other that bear the restriction's name.
std::vector<Sequence> turns_named(Manoeuvre manoeuvre, const Network& network, const Way& from,
                                  NodeId node, const Way* to) {
  const Graph& graph = network.graph;
  std::vector<Sequence> turns;
  for (const LinkId arrival : graph.links_into(node)) {
    if (network.origins[arrival.index()].way != &from) continue;
    const std::vector<Manoeuvre> exits = manoeuvres_after(graph, arrival);
    for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
      const LinkId link = graph.exit_link(node, exit);
      if (exits[exit] == manoeuvre && network.origins[link.index()].way == to)
        turns.push_back({arrival, link});
    }
  }
  return turns;
}

OrReason<std::vector<Sequence>> passages_of(const RestrictionKind& kind, const Network& network,
                                            const Members& members, const Way& from,
                                            const Way* to) {
  const Sequence& own = network.links_of_way.at(from.id);
  std::vector starts{network.graph.link(own.front()).from, network.graph.link(own.back()).to};
  if (members.via.empty()) starts = {network.node(members.via_nodes.front())};
  std::vector<Sequence> found;
  found.reserve(starts.size());
  for (const NodeId start : starts) found.push_back(passage(network, from, start, members.via, to));
  std::erase(found, Sequence());
  if (found.empty() && members.via.empty() && starts[0] && kind.manoeuvre)
    found = turns_named(*kind.manoeuvre, network, from, starts[0], to);
  if (found.empty()) return Reason({"its ways do not meet end to end"});
  if (found[0].size() > kMaxTrailLinks) return Reason({"its via ways are over 10 km long"});
  return found;
}

/// Each way of leaving a passage at one of its junctions, or at its end.
std::vector<Sequence> departures_from(const Graph& graph, const Sequence& passage) {
  std::vector<Sequence> departures;
  for (auto next = passage.begin() + 1; next != passage.end(); ++next) {
    const NodeId node = graph.link(next[-1]).to;
    if (!graph.is_junction(node) && next + 1 != passage.end()) continue;
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      if (graph.exit_link(node, exit) == *next) continue;
      departures.emplace_back(passage.begin(), next).push_back(graph.exit_link(node, exit));
    }
  }
  return departures;
}

}  // namespace

std::expected<Turns, Unenforced> turns_of(const Relation& relation, const Extract& extract,
                                          const Network& network, const Profile& profile) {
  const auto kinds = kinds_for(relation.tags, profile);
  if (!kinds) return Reason(kinds.error());
  Turns turns;
  for (const RestrictionKind& kind : *kinds) {
    const auto members = members_of(relation, extract, network, profile.traveller, kind.is_only);
    if (!members) return Reason(members.error());
    if (kind.is_only && members->to.size() > 1)
      return Reason({"it makes several ways the only one"});
    for (const auto [from, to] : std::views::cartesian_product(members->from, members->to)) {
      const auto passages = passages_of(kind, network, *members, *from, to);
      if (!passages) return Reason(passages.error());
      for (const Sequence& links : *passages) {
        turns.banned.append_range(kind.is_only ? departures_from(network.graph, links)
                                               : std::vector<Sequence>(1, links));
        if (kind.is_only && kind.always) turns.prescribed.push_back(links);
      }
    }
  }
  if (turns.banned.empty()) return harmless("it leaves nothing to forbid");
  return turns;
}

std::vector<LinkId> links_concerned(const Relation& relation, const Network& network) {
  std::vector<LinkId> into_via;
  std::vector<LinkId> along_from;
  for (const auto& [type, id, role] : relation.members) {
    if (type == 'n' && role == "via" && network.node(id))
      into_via.append_range(network.graph.links_into(network.node(id)));
    if (type != 'w' || role != "from" || !network.links_of_way.contains(id)) continue;
    for (const LinkId link : network.links_of_way.at(id))
      along_from.insert(along_from.end(), {link, network.graph.reverse(link)});
  }
  std::vector<LinkId> both = into_via;
  std::erase_if(both, [&](LinkId link) { return !std::ranges::contains(along_from, link); });
  if (!both.empty()) return both;
  along_from.append_range(into_via);
  return along_from;
}

}  // namespace rulenav::osm
