#include "rulenav/report/replay_frames.h"

#include "rulenav/eval/outcome.h"
#include "rulenav/eval/run_folder.h"

namespace rulenav {

bool FrameSelector::covers(const fs::path& folder, const nlohmann::json& run) {
  const Benchmark* benchmark = source_->benchmark;
  if (benchmark == nullptr) return false;
  for (const int level : benchmark->levels | std::views::keys) {
    if (run["options"].value("level", nlohmann::json()) != level) continue;
    if (!signs_.contains(level)) {
      const Json inputs =
          inputs_of({benchmark->graph, {}, benchmark->rules(level), benchmark->catalogue});
      for (const char* key : {"graph", "rules", "catalogue"})
        signs_[level] += inputs[key].get<std::string>();
    }
    if (run["signs"] == signs_[level]) return true;
  }
  warn(formatted("{} was played among other streets or signs, so it gets no frames.",
                 folder.string()));
  return false;
}

void FrameSelector::offer(const nlohmann::json& run, const JsonValue& episode) {
  const Graph& graph = source_->benchmark->graph;
  const std::vector<NodeId> path = read_path(episode.at("path"), graph, kMaxPathNodes);
  const nlohmann::json& options = run["options"];
  const bool intervened = !episode.at("interventions").raw().empty();
  const bool eventful = intervened || !episode.at("violated_at").raw().empty();
  EpisodeFrames frames{0, options["level"]};
  for (const int rank : std::array<int, 5>{eventful, options.contains("pictures"), frames.level,
                                           options.value("shield", "") == "explore", intervened}) {
    frames.priority = 10 * frames.priority + rank;
  }
  std::vector<bool> decided(path.size());
  for (const Proposal& each : proposals_of(episode)) {
    if (each.at >= path.size()) break;
    decided[each.at] = true;
    frames.viewpoints.emplace(path[each.at], std::lround(each.heading));
  }
  for (std::size_t i = 0; i < path.size() && path.size() > 1; ++i) {
    const std::size_t to = std::max(i, 1UZ);
    const Heading arrival = heading_of(graph.position(path[to]) - graph.position(path[to - 1]));
    if (!decided[i]) frames.viewpoints.emplace(path[i], std::lround(arrival.degrees()));
  }
  episodes_.push_back(std::move(frames));
}

nlohmann::json FrameSelector::render() const {
  std::vector<const EpisodeFrames*> order;
  order.reserve(episodes_.size());
  for (const EpisodeFrames& each : episodes_) order.push_back(&each);
  std::ranges::stable_sort(order, std::greater(), &EpisodeFrames::priority);
  std::map<int, Viewpoints> chosen;
  std::size_t count = 0;
  for (const EpisodeFrames* each : order) {
    Viewpoints& own = chosen[each->level];
    const auto fresh = std::ranges::count_if(
        each->viewpoints, [&](auto viewpoint) { return !own.contains(viewpoint); });
    if (count + fresh > source_->most_frames) continue;
    count += fresh;
    own.insert_range(each->viewpoints);
  }

  nlohmann::json frames = nlohmann::json::object();
  for (const auto& [level, own] : chosen) {
    if (own.empty()) continue;
    const FrameSource::FrameMaker frame = source_->camera_for(level);
    const std::vector viewpoints(own.begin(), own.end());
    std::vector<std::string> pictures(viewpoints.size());
    const auto take = [&](std::size_t i) {
      pictures[i] = frame(viewpoints[i].first, Heading(static_cast<double>(viewpoints[i].second)));
    };
    parallel_for(viewpoints.size(), take, source_->progress);
    for (const auto& [viewpoint, picture] : std::views::zip(viewpoints, pictures))
      frames[signs_.at(level)][source_->benchmark->graph.name(viewpoint.first)].push_back(
          {viewpoint.second, picture});
  }
  return frames;
}

}  // namespace rulenav
