#include "rulenav/report/footage.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "rulenav/eval/outcome.h"
#include "rulenav/eval/run_folder.h"

namespace rulenav {

bool Film::covers(const fs::path& folder, const nlohmann::json& run) {
  const Benchmark* benchmark = footage_->benchmark;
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
  warn(std::format("{} was played among other streets or signs, so it gets no frames.",
                   folder.string()));
  return false;
}

void Film::offer(const nlohmann::json& run, const JsonValue& episode) {
  const Graph& graph = footage_->benchmark->graph;
  const std::vector<NodeId> path = read_path(episode.at("path"), graph, kMaxPathNodes);
  const nlohmann::json& options = run["options"];
  const bool stepped_in = !episode.at("interventions").raw().empty();
  const bool eventful = stepped_in || !episode.at("violated_at").raw().empty();
  Reel reel{0, options["level"]};
  for (const int rank : std::array<int, 5>{eventful, options.contains("pictures"), reel.level,
                                           options.value("shield", "") == "explore", stepped_in}) {
    reel.interest = 10 * reel.interest + rank;
  }
  std::vector<bool> decided(path.size());
  for (const Proposal& each : proposals_of(episode)) {
    if (each.at >= path.size()) break;
    decided[each.at] = true;
    reel.shots.emplace(path[each.at], std::lround(each.heading));
  }
  for (std::size_t i = 0; i < path.size() && path.size() > 1; ++i) {
    const std::size_t to = std::max(i, 1UZ);
    const Heading arrival = heading_of(graph.position(path[to]) - graph.position(path[to - 1]));
    if (!decided[i]) reel.shots.emplace(path[i], std::lround(arrival.degrees()));
  }
  reels_.push_back(std::move(reel));
}

nlohmann::json Film::develop() const {
  std::vector<const Reel*> order;
  order.reserve(reels_.size());
  for (const Reel& reel : reels_) order.push_back(&reel);
  std::ranges::stable_sort(order, std::greater(), &Reel::interest);
  std::map<int, Shots> chosen;
  std::size_t count = 0;
  for (const Reel* reel : order) {
    Shots& own = chosen[reel->level];
    const auto fresh =
        std::ranges::count_if(reel->shots, [&](auto shot) { return !own.contains(shot); });
    if (count + fresh > footage_->most_frames) continue;
    count += fresh;
    own.insert_range(reel->shots);
  }

  nlohmann::json frames = nlohmann::json::object();
  for (const auto& [level, own] : chosen) {
    if (own.empty()) continue;
    const Footage::FrameMaker frame = footage_->camera_for(level);
    const std::vector shots(own.begin(), own.end());
    std::vector<std::string> pictures(shots.size());
    const auto take = [&](std::size_t i) {
      pictures[i] = frame(shots[i].first, Heading(static_cast<double>(shots[i].second)));
    };
    parallel_for(shots.size(), take, footage_->progress);
    for (const auto& [shot, picture] : std::views::zip(shots, pictures))
      frames[signs_.at(level)][footage_->benchmark->graph.name(shot.first)].push_back(
          {shot.second, picture});
  }
  return frames;
}

}  // namespace rulenav
