#include "rulenav/eval/scene.h"

#include "rulenav/core/version.h"
#include "rulenav/streets/distances.h"

namespace rulenav {
namespace {

/// Where the first sign for it stands. None along a one-way street.
std::optional<LatLng> sign_position(const Rules& rules, const Posting& scope) {
  std::optional<LatLng> found;
  for (const Posting& sign :
       std::ranges::equal_range(rules.signs(), scope.node, {}, &Posting::node)) {
    if (sign.approach != scope.approach || sign.closes != scope.closes) continue;
    if (!sign.sited) return scope.position;
    if (sign.regulation && !found) found = sign.position;
  }
  return found;
}

Json rule_entry(const Setting& setting, const Rule& rule, std::ptrdiff_t node_index) {
  const Graph& graph = setting.graph;
  const Posting& scope = rule.posting;
  Json forbids = Json::array();
  for (ExitIndex exit = 0; exit < graph.exits(scope.node).size(); ++exit) {
    if (rule.forbidden[exit])
      forbids.push_back(plain_number(graph.exits(scope.node)[exit].heading.degrees()));
  }
  const Json approach =
      scope.approach ? plain_number(graph.link(scope.approach).heading.degrees()) : Json();
  const std::optional<LatLng> sign = sign_position(setting.rules, scope);
  const Vec2 stands = sign ? graph.plane().project(*sign) : graph.position(scope.node);
  Json entry{{"node", node_index},
             {"category", scope.category},
             {"meaning", setting.catalogue.find(scope.category)->meaning},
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
    for (const Rule& rule : setting.rules.at(node))
      signs.push_back(rule_entry(setting, rule, index_of(node)));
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
