// steps BENCH gives how fast one core steps and scores on the top level of a benchmark.

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/eval/run.h"
#include "trials.h"

namespace rulenav::trials {

/// Whole episodes of 60 random actions, with their set-up, their paths and their rule checks.
double steps_per_second(const Benchmark& benchmark, Dialect dialect) {
  constexpr std::size_t kActions = 60;
  const Rules rules = benchmark.rules(kLevels);
  Random random(0, "actions");
  // Too many for the processor to learn the branches.
  std::vector<Action> actions(1U << 22U);
  for (Action& action : actions) {
    const std::size_t turns = has_action(dialect, Action::kTurnAround) ? 3 : 2;
    action = random.chance(0.8) ? Action::kForward : static_cast<Action>(1 + random.below(turns));
  }
  std::size_t next = 0;
  return per_second([&] {
    for (const Episode& episode : benchmark.episodes) {
      Walk walk(benchmark.graph, rules, {.dialect = dialect}, episode.start(),
                episode.start_heading);
      for (std::size_t i = 0; i < kActions; ++i) walk.act(actions[next++ % actions.size()]);
    }
    return kActions * benchmark.episodes.size();
  });
}

double metrics_milliseconds(const Benchmark& benchmark, AgentKind agent) {
  const EpisodeRunner player(benchmark,
                             {.level = kLevels, .agent = agent, .sight = SightKind::kOracle});
  std::vector<Trace> traces;
  traces.reserve(benchmark.episodes.size());
  for (const Episode& episode : benchmark.episodes) traces.push_back(player.play(episode).trace);
  const Scorer scorer(benchmark.graph);
  return 1000 / per_second([&] {
           for (std::size_t i = 0; i < traces.size(); ++i)
             scorer.score(traces[i], benchmark.episodes[i].route, player.rules().mask());
           return traces.size();
         });
}

Json steps(Words words) {
  const Benchmark benchmark = read_benchmark(words[0]);
  Json figures;
  for (const Dialect dialect : {Dialect::kTouchdown, Dialect::kVelma, Dialect::kRuleVln})
    figures["steps_per_second"][name_of(dialect)] = steps_per_second(benchmark, dialect);
  for (const AgentKind agent : {AgentKind::kFollower, AgentKind::kRandom})
    figures["metrics_ms"][name_of(agent)] = metrics_milliseconds(benchmark, agent);
  return figures;
}

}  // namespace rulenav::trials
