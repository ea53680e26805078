// The trial by which `explore`'s prices are fitted:
//   explore oracle|detections EPISODES BENCH...
// For each line of its input, a JSON object of prices, it prints a line with each benchmark's
// episodes: whether it arrived, whether it broke a rule, its moves, and whether the policy ended
// it.

#include "rulenav/shield/explore.h"

#include <iostream>

#include "replay.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "trials.h"

namespace rulenav {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ExplorePrices, unexplored, remoteness,
                                                to_a_junction_and_back, violation, violation_power,
                                                caution, checking, repeating, wrong_place,
                                                going_round, skipping, patience)

namespace trials {
namespace {

class PlannerTrial {
 public:
  PlannerTrial(const fs::path& folder, SightKind sight, const ExplorePrices& prices)
      : benchmark_(read_benchmark(folder)),
        planner_{"explore",
                 [&, this] {
                   const ShieldOptions usual = runner_.options().shield_options(benchmark_.u_turns);
                   return explore_planner(usual.closures, prices);
                 }},
        runner_(benchmark_, {.level = benchmark_.levels.rbegin()->first,
                             .sight = sight,
                             .conditions = Conditions::kReal,
                             .planner = &planner_}) {}

  Json play(std::size_t episodes) const {
    std::vector<Json> results(std::min(episodes, benchmark_.episodes.size()));
    parallel_for(results.size(), [&](std::size_t i) {
      const Episode& episode = benchmark_.episodes[i * benchmark_.episodes.size() / results.size()];
      const Outcome outcome = runner_.play(episode);
      const NodeId end = outcome.trace.path.back();
      const bool arrived =
          outcome.ending == Ending::kStopped &&
          (end == episode.route.back() ||
           std::ranges::contains(benchmark_.graph.neighbours(end), episode.route.back()));
      results[i] = {arrived, !outcome.trace.violations.empty(), outcome.trace.path.size() - 1,
                    outcome.ending == Ending::kStopped};
    });
    return results;
  }

 private:
  Benchmark benchmark_;
  OwnPlanner planner_;
  EpisodeRunner runner_;
};

}  // namespace

Json explore(Words words) {
  const SightKind sight = words[0] == "oracle" ? SightKind::kOracle : SightKind::kDetections;
  ExplorePrices prices;
  std::deque<PlannerTrial> trials;
  for (const std::string& folder : words.subspan(2)) trials.emplace_back(folder, sight, prices);
  for (std::string line; std::getline(std::cin, line);) {
    prices = nlohmann::json::parse(line).get<ExplorePrices>();
    Json results;
    for (const PlannerTrial& trial : trials) results.push_back(trial.play(std::stoul(words[1])));
    std::cout << results << '\n' << std::flush;
  }
  return {};
}

}  // namespace trials
}  // namespace rulenav
