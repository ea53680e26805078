#include "rulenav/eval/scene.h"

#include "rulenav/core/version.h"
#include "rulenav/streets/distances.h"

namespace rulenav {
namespace {

/// Where each regulation's first sign stands. That of a one-way street is one at its mouth.
using SignPositions = std::unordered_map<const Regulation*, LatLng>;

SignPositions sign_positions(const Rules& rules) {
  SignPositions positions;
  for (const Sign& sign : rules.signs()) {
    if (sign.regulation && (sign.regulation->extent != Extent::kStreet || sign.closes.any()))
      positions.try_emplace(sign.regulation.get(), sign.position);
  }
  return positions;
}

Json rule_entry(const Setting& setting, const Rule& rule, const SignPositions& positions,
                std::ptrdiff_t node_index) {
  const Graph& graph = setting.graph;
  const Regulation& regulation = *rule.regulation;
  Json forbids = Json::array();
  for (ExitIndex exit = 0; exit < graph.exits(rule.node).size(); ++exit) {
    if (rule.forbidden[exit])
      forbids.push_back(plain_number(graph.exits(rule.node)[exit].heading.degrees()));
  }
  const Json approach =
      rule.is_turn() ? plain_number(graph.link(regulation.approach()).heading.degrees()) : Json();
  std::optional<LatLng> sign;
  if (positions.contains(&regulation) && (rule.is_turn() || rule.node == regulation.node))
    sign = positions.at(&regulation);
  const Vec2 stands = sign ? graph.plane().project(*sign) : graph.position(rule.node);
  Json entry{{"node", node_index},
             {"category", regulation.category},
             {"meaning", setting.catalogue.find(regulation.category)->meaning},
             {"at", {rounded(stands.x, 1), rounded(stands.y, 1)}},
             {"approach", approach},
             {"forbids", forbids}};
  if (!sign) entry["unsigned"] = true;
  return entry;
}

}  // namespace

std::string scene_text(const Setting& setting, std::vector<NodeId> visited) {
  constexpr Hops kMargin = 30;
  const Graph& graph = setting.graph;
  for (const Episode& episode : setting.episodes)
    visited.insert(visited.end(), episode.route.begin(), episode.route.end());
  std::vector<NodeId> shown = nodes_near(graph, visited, kMargin);
  std::ranges::sort(shown);
  const auto index_of = [&](NodeId node) {
    return std::ranges::lower_bound(shown, node) - shown.begin();
  };
  const auto is_shown = [&](NodeId node) { return std::ranges::binary_search(shown, node); };

  const SignPositions positions = sign_positions(setting.rules);
  Json nodes = Json::array();
  Json links = Json::array();
  Json signs = Json::array();
  for (const NodeId node : shown) {
    const Vec2 position = graph.position(node);
    nodes.push_back({graph.name(node), rounded(position.x, 1), rounded(position.y, 1)});
    for (const NodeId neighbour : graph.neighbours(node)) {
      if (node < neighbour && is_shown(neighbour))
        links.push_back({index_of(node), index_of(neighbour)});
    }
    for (const Rule& rule : setting.rules.at(node)) {
      if (!rule.restricts || rule.forbidden.any() || rule.regulation->links.empty())
        signs.push_back(rule_entry(setting, rule, positions, index_of(node)));
    }
  }

  Json episodes = Json::array();
  for (const Episode& episode : setting.episodes) {
    Json route = Json::array();
    for (const NodeId node : episode.route) route.push_back(index_of(node));
    episodes.push_back(
        {{"id", id_json(episode)}, {"instruction", episode.instruction}, {"route", route}});
  }
  const LatLng origin = graph.plane().unproject({});
  const Json scene{{"format", kFormatVersion}, {"origin", {origin.lat, origin.lng}},
                   {"nodes", nodes},           {"links", links},
                   {"signs", signs},           {"episodes", episodes}};
  return json_text(scene) + '\n';
}

}  // namespace rulenav
