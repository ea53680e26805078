#include "rulenav/osm/edits.h"

#include <charconv>

#include "rulenav/rules/sign_match.h"
#include "rulenav/rules/turns.h"
#include "rulenav/streets/intersections.h"

namespace rulenav::osm {
namespace {

/// None for a node that rulenav put between the map's own.
std::optional<OsmId> id_of(const Graph& graph, NodeId node) {
  const std::string_view name = graph.name(node);
  OsmId id = 0;
  if (!name.starts_with('n')) return std::nullopt;
  std::from_chars(name.data() + 1, name.data() + name.size(), id);
  return id;
}

std::optional<Tag> tag_for(const Category& closure, bool along_the_way) {
  static const std::map<std::string_view, Tag> kTags{
      {"no-vehicles", {"vehicle", "no"}},      {"no-motor-vehicles", {"motor_vehicle", "no"}},
      {"no-cars", {"motorcar", "no"}},         {"no-lorries", {"hgv", "no"}},
      {"no-bicycles", {"bicycle", "no"}},      {"no-pedestrians", {"foot", "no"}},
      {"pedestrians-only", {"vehicle", "no"}}, {"cars-only", {"motorroad", "yes"}}};
  if (closure.name == "no-entry" || is_one_way_arrow(closure.name))
    return Tag("oneway", along_the_way ? "-1" : "yes");
  const auto own = kTags.find(closure.name);
  return own == kTags.end() ? std::nullopt : std::optional(own->second);
}

/// The sign holds from its link to the next junction.
void add_closure(const RoadMap& map, const Category& category, LinkId first, Edit& edit) {
  const Graph& graph = map.graph;
  const auto [id, step] = graph.intersections().step_of(first);
  if (!id) return;
  const Street& street = graph.intersections()[id];
  const auto is_on_the_street = [&](OsmId node) {
    return std::ranges::any_of(street.nodes, [&](NodeId own) { return id_of(graph, own) == node; });
  };
  for (std::size_t i = step; i <= std::max<std::size_t>(step, street.last); ++i) {
    const auto [way, forward] = map.origins[street.links[i].index()];
    const std::optional<Tag> tag = tag_for(category, forward);
    // A square's outline may only have borrowed its tags from a relation.
    if (!tag || way->tags[tag->first] == tag->second || way->tags["area"] == "yes") continue;
    edit.tags[way->id].insert(*tag);
    if (!is_on_the_street(way->nodes.front()) || !is_on_the_street(way->nodes.back())) {
      edit.notes.insert(
          formatted("w{} goes beyond the block that the sign is for: split it if the rule does not",
                    way->id));
    }
  }
}

/// The fewest links from one to the other, with both.
std::vector<LinkId> way_across(const Graph& graph, const Regulation& regulation, Move move) {
  std::vector<std::vector<LinkId>> paths{{move.approach}};
  std::set<LinkId> seen;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const NodeId node = graph.link(paths[i].back()).to;
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const LinkId link = graph.exit_link(node, exit);
      std::vector<LinkId> path = paths[i];
      path.push_back(link);
      if (link == move.link) return path;
      if (std::ranges::binary_search(regulation.within, graph.link(link).to) &&
          seen.insert(link).second)
        paths.push_back(std::move(path));
    }
  }
  return {};
}

void add_restriction(const RoadMap& map, std::span<const LinkId> path, Manoeuvre manoeuvre,
                     Edit& edit) {
  const Graph& graph = map.graph;
  std::vector<const Way*> ways{map.origins[path.front().index()].way};
  std::vector<NodeId> joints;
  for (const auto [before, link] : path | std::views::pairwise) {
    const Way* way = map.origins[link.index()].way;
    if (way == ways.back() && link != graph.reverse(before)) continue;
    ways.push_back(way);
    joints.push_back(graph.link(link).from);
  }
  if (joints.empty()) {
    // It stays on one way, and so needs a joint at the first junction.
    const auto arrives = [&](LinkId link) { return graph.is_junction(graph.link(link).to); };
    joints.push_back(graph.link(*std::min(std::ranges::find_if(path, arrives), path.end() - 2)).to);
    ways.push_back(ways.back());
  }
  const std::map<Manoeuvre, std::string> values{{Manoeuvre::kStraight, "no_straight_on"},
                                                {Manoeuvre::kLeft, "no_left_turn"},
                                                {Manoeuvre::kRight, "no_right_turn"},
                                                {Manoeuvre::kUTurn, "no_u_turn"}};
  Relation relation{.tags = Tags({{"type", "restriction"}, {"restriction", values.at(manoeuvre)}}),
                    .members = {{'w', ways.front()->id, "from"}}};
  for (const auto [i, joint] : std::views::enumerate(joints)) {
    const std::optional<OsmId> node = id_of(graph, joint);
    if (!node) return;
    for (const Way* way : {ways[i], ways[i + 1]}) {
      if (way->nodes.front() != *node && way->nodes.back() != *node)
        edit.notes.insert(
            formatted("split w{} at n{}, and keep only its part of the turn", way->id, *node));
    }
    if (joints.size() == 1) relation.members.push_back({'n', *node, "via"});
    if (i > 0) relation.members.push_back({'w', ways[i]->id, "via"});
  }
  relation.members.push_back({'w', ways.back()->id, "to"});
  if (!std::ranges::contains(edit.restrictions, relation))
    edit.restrictions.push_back(std::move(relation));
}

}  // namespace

std::vector<std::string> Edit::lines() const {
  std::vector<std::string> all;
  for (const auto& [way, entries] : tags) {
    for (const Tag& tag : entries) all.push_back(formatted("w{}: {}", way, text_of(tag)));
  }
  for (const Relation& relation : restrictions) {
    all.push_back(formatted("new relation: restriction={}", relation.tags["restriction"]));
    for (const auto& [type, id, role] : relation.members)
      all.back() += formatted(", {} {}{}", role, type, id);
  }
  return all;
}

Edit edit_for(const RoadMap& map, const MoveMask& known, const Category& category,
              const Regulation& regulation) {
  Edit edit;
  if (regulation.extent != Extent::kTurn) {
    add_closure(map, category, regulation.links.front(), edit);
    return edit;
  }
  for (const Move move : unmapped_turns(map.graph, known, regulation)) {
    const std::vector<LinkId> path = way_across(map.graph, regulation, move);
    if (!path.empty())
      add_restriction(map, path, manoeuvre_between(map.graph, move.approach, move.link), edit);
  }
  return edit;
}

}  // namespace rulenav::osm
