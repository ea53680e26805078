#include "rulenav/sim/episode.h"

#include <unordered_set>

#include "rulenav/core/random.h"
#include "rulenav/sim/dialect.h"

namespace rulenav {
namespace {

Episode read_episode(const JsonValue& record, const Graph& graph) {
  const JsonValue id = record.at({"route_id", "id", "instructions_id"});
  const auto nested = record.find("route_panoids") ? std::nullopt : record.find("route");
  const auto instruction = record.find({"navigation_text", "instructions"});
  const JsonValue route = nested ? nested->at("pano_path") : record.at("route_panoids");
  const JsonValue heading = nested ? nested->at("initial_heading") : record.at("start_heading");
  return {id.id(), id.raw().is_number(), instruction ? instruction->text() : "",
          read_path(route, graph, kMaxRouteNodes), Heading(heading.number())};
}

}  // namespace

Heading initial_heading(const Graph& graph, const Episode& episode, StartHeading choice,
                        std::uint64_t seed) {
  const auto exits = graph.exits(episode.start());
  if (choice == StartHeading::kRelease)
    choice = episode.start_heading == Heading() ? StartHeading::kRandom : StartHeading::kKeep;
  if (choice == StartHeading::kKeep || exits.empty()) return episode.start_heading;
  if (choice == StartHeading::kRandom)
    return Random(seed, "start " + episode.id).pick(exits).heading;
  if (choice == StartHeading::kRoute && episode.route.size() > 1)
    return graph.link(graph.find_link(episode.route[0], episode.route[1])).heading;
  return nearest_link(exits, episode.start_heading).heading;
}

std::vector<NodeId> read_path(const JsonValue& list, const Graph& graph, std::size_t limit) {
  const Source& source = list.source();
  std::vector<NodeId> path;
  for (const JsonValue& item : list.items()) {
    const NodeId node = graph.nodes().require(item.id(), source);
    if (!path.empty() && path.back() == node) continue;
    if (!path.empty()) graph.require_link(path.back(), node, source);
    if (path.size() == limit) {
      source.fail(formatted("{} is over the limit of {} nodes", excerpt(list.key()), limit),
                  "Shorten it");
    }
    path.push_back(node);
  }
  if (path.empty()) source.fail(excerpt(list.key()) + " is empty", "List at least the start node");
  return path;
}

std::vector<Episode> read_episodes(const TextFile& file, const Graph& graph) {
  std::vector<Episode> episodes;
  std::vector<std::size_t> lines;
  std::vector<std::size_t> of_map2seq;
  std::unordered_set<std::string> route_ids;
  for_each_record(file, [&](const JsonValue& record) {
    episodes.push_back(read_episode(record, graph));
    lines.push_back(record.source().line);
    if (record.find("route_id")) {
      route_ids.insert(episodes.back().id);
    } else {
      of_map2seq.push_back(episodes.size() - 1);
    }
  });
  // A merged split holds two data sets, and each has its own numbering.
  for (const std::size_t index : of_map2seq) {
    if (!route_ids.contains(episodes[index].id)) continue;
    episodes[index].id.insert(0, kMergedIdPrefix);
    episodes[index].id_is_number = false;
  }
  std::unordered_map<std::string_view, std::size_t> line_by_id;
  for (const auto& [episode, line] : std::views::zip(episodes, lines)) {
    if (const auto [first, fresh] = line_by_id.emplace(episode.id, line); !fresh) {
      Source{file.name, line}.fail(formatted("duplicate episode id {}, first used on line {}",
                                             excerpt(episode.id), first->second),
                                   "Give each episode its own id");
    }
  }
  if (episodes.empty())
    Source{file.name, 1}.fail("the list of episodes is empty", "Check the path");
  return episodes;
}

std::string episodes_text(std::span<const Episode> episodes, const Graph& graph) {
  std::string text;
  for (const Episode& episode : episodes) {
    const Json line{{"route_id", id_json(episode)},
                    {"navigation_text", episode.instruction},
                    {"route_panoids", path_json(episode.route, graph)},
                    {"start_heading", plain_number(episode.start_heading.degrees())}};
    text += json_text(line) + '\n';
  }
  return text;
}

Json id_json(const Episode& episode) {
  return episode.id_is_number ? parsed_json(episode.id) : Json(episode.id);
}

Json path_json(std::span<const NodeId> path, const Graph& graph) {
  Json names = Json::array();
  for (const NodeId node : path) names.push_back(graph.name(node));
  return names;
}

}  // namespace rulenav
