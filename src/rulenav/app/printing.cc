#include "rulenav/app/printing.h"

#include <cstdio>
#include <print>

#include "rulenav/core/ownership.h"
#include "rulenav/report/run_text.h"

namespace rulenav::app {

void print_labels(std::span<const std::string> labels) {
  if (!labels.empty()) std::println("Privileged: {}.", joined(labels, "; "));
}

void print_models(std::span<const ModelUse> models) {
  std::vector<std::string> uses;
  for (const auto& [job, name] : models) uses.push_back(formatted("{} {:?}", job, name));
  if (!uses.empty()) std::println("Models: {}.", joined(uses));
}

void print_sight(const SightTally& tally) {
  print_models(tally.models);
  std::println("The detector triggered at {} of {} steps.", tally[Count::kTriggered],
               tally[Count::kSteps]);
  std::vector<std::string> stages;
  for (const auto& [stage, seconds] : std::views::zip(names_of(SightStage{}), tally.seconds)) {
    if (seconds > 0) stages.push_back(formatted("{} {:.1f}", stage, seconds));
  }
  if (!stages.empty()) std::println("Seconds, had no reading been reused: {}.", joined(stages));
  if (tally[Count::kQuestions] > 0) {
    std::println("The VLM had {} questions: {} asked again, {} failed, {} overruled.",
                 tally[Count::kQuestions], tally[Count::kRetried], tally[Count::kFailed],
                 tally[Count::kOverruled]);
  }
  std::fflush(stdout);
  if (tally[Count::kFailed] > 0)
    warn("Where the VLM failed, --on-vlm-failure decided. To ask again, add --overwrite.");
  if (tally[Count::kUnreadable] > 0) {
    warn(formatted("{} steps had no picture, and allowed no move. See halt_reason in the run.",
                   tally[Count::kUnreadable]));
  }
}

void print_setup(const fs::path& run) { std::print("{}", setup_text(read_results(run))); }

void print_run(const fs::path& run, const Summary& summary) {
  const RunResults results = read_results(run);
  std::print("{}", setup_text(results));
  if (summary.sight) print_sight(*summary.sight);
  std::print("{}", figures_text(results));
}

namespace {

void print_regulations(const Benchmark& benchmark, std::span<const LevelAudit> levels) {
  std::println("\nSiting: {}; traffic on the {}; U-turns: {}\n", name_of(benchmark.siting),
               name_of(benchmark.traffic_side), name_of(benchmark.u_turns));
  std::println(
      "level  regulations  blocked moves  turns among them  unknowable at  ambiguous  trapped");
  for (const LevelAudit& level : levels) {
    std::println("{:>5}{:>13}{:>15}{:>17.2f}%{:>9} nodes{:>11}{:>9}", level.level,
                 level.regulations, level.blocked_moves, 100 * level.blocked_turns,
                 level.unknowable.size(), level.ambiguous.size(), level.trapped);
  }
}

}  // namespace

void print_audit(const Benchmark& benchmark, std::span<const LevelAudit> levels) {
  std::println("{} nodes, {} episodes, traveller: {}\n", benchmark.graph.node_count(),
               benchmark.episodes.size(), name_of(benchmark.traveller));
  std::println(
      "level  signs  restricting  misfit  routes meeting  illegal  longest   unsolvable  no legal");
  std::println(
      "                                   a sign          routes   way back  episodes    path");
  for (const LevelAudit& level : levels) {
    std::println("{:>5}{:>7}{:>12.2f}%{:>8}{:>15.2f}%{:>8.2f}%{:>10}{:>12}{:>10}", level.level,
                 level.signs, 100 * level.restricting_signs, level.misfit_signs,
                 100 * level.routes_meeting_sign, 100 * level.illegal_routes,
                 level.longest_way_back, level.unsolvable.size(), level.without_legal_path);
  }
  print_regulations(benchmark, levels);
  if (!benchmark.credit().empty()) std::println("\n{}", benchmark.credit());
  std::fflush(stdout);
  for (const LevelAudit& level : levels) {
    if (level.unknowable.empty()) continue;
    warn(
        formatted("Level {}: one can meet a rule at {} without passing a legible sign for it. "
                  "`rulenav audit --json` lists such nodes.",
                  level.level, excerpt(level.unknowable.front())));
  }
  if (benchmark.origin != "built") return;
  for (const LevelAudit& level : levels) {
    for (const std::string& shortcoming : shortcomings(level))
      warn(shortcoming + " A larger graph or more episodes may come nearer.");
  }
}

void deliver(const fs::path& file, std::string_view contents) {
  if (file.empty()) {
    std::print("{}", contents);
  } else {
    write_output(file, contents);
  }
}

}  // namespace rulenav::app
