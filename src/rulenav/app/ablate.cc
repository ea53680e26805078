#include <print>

#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/app/sweep.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/report/report.h"

namespace rulenav::app {
namespace {

struct AblateArguments : RunArguments {
  fs::path out;
};

struct SetUp {
  std::string_view name;
  bool grounding;
  bool macro_micro;
  std::optional<ShieldKind> shield;  ///< By default that of --shield.
};

constexpr std::array kSetUps{
    SetUp{"none", true, true, ShieldKind::kOff}, SetUp{"no-grounding", false, true},
    SetUp{"no-macro-micro", true, false}, SetUp{"no-mental-map", true, true, ShieldKind::kStop},
    SetUp{"all", true, true}};
constexpr std::array kShown{Metric::kTc, Metric::kSpd, Metric::kSpl, Metric::kCvr,
                            Metric::kLegalTc};

double per(double amount, std::size_t count) {
  return count == 0 ? 0 : rounded(amount / static_cast<double>(count), 4);
}

Json latency_of(const SightTally& tally) {
  const auto stage = [&](double seconds, std::size_t calls) -> Json {
    return {{"calls", calls},
            {"seconds_a_call", per(seconds, calls)},
            {"seconds_a_step", per(seconds, tally[Count::kSteps])}};
  };
  const auto& [detector, grounding, vlm, camera] = tally.seconds;
  return {{"detector", stage(detector, tally[Count::kViews])},
          {"grounding", stage(grounding, tally[Count::kCues])},
          {"vlm", stage(vlm, tally[Count::kQuestions])},
          {"all", stage(detector + grounding + vlm, tally[Count::kSteps])}};
}

void print(const Json& ablation) {
  std::print("\n{:<18}", "set-up");
  for (const Metric metric : kShown) std::print("{:>10}", name_of(metric));
  std::println("{:>12}{:>8}", "questions", "failed");
  for (const Json& row : ablation["set_ups"]) {
    std::print("{:<18}", row["name"].get<std::string>());
    for (const Metric metric : kShown) {
      const double value = row[name_of(metric)];
      std::print("{:>10}", metric == Metric::kSpd ? formatted("{:.2f}", value)
                                                  : formatted("{:.1f}%", 100 * value));
    }
    std::println("{:>12}{:>8}", json_text(row["vlm_questions"]), json_text(row["vlm_failed"]));
  }
  std::println("\n{:<18}{:>10}{:>12}{:>12}", "latency of `all`", "calls", "ms a call", "ms a step");
  for (const auto& [name, stage] : ablation["latency"].items()) {
    std::println("{:<18}{:>10}{:>12.0f}{:>12.0f}", name, json_text(stage["calls"]),
                 1000 * stage["seconds_a_call"].get<double>(),
                 1000 * stage["seconds_a_step"].get<double>());
  }
  std::println("The detector triggered at {:.1f}% of the steps.",
               100 * ablation["trigger_rate"].get<double>());
}

void run(const AblateArguments& arguments) {
  if (arguments.sight.kind != SightKind::kZeroShot ||
      arguments.sight.given.verdict == Decider::kRule) {
    throw Error("the paper's set-ups are of the zero-shot sight and its VLM",
                "Leave out --sight and --verdict");
  }
  check_report_destination(arguments.out / "report.html");
  const Signature older = json_with({"set_ups"});
  check_replaceable(arguments.out / "ablation.json", older);
  const Benchmark benchmark = read_benchmark(arguments.benchmark);
  Json ablation{{"format", kFormatVersion}};
  std::vector<fs::path> runs;
  Summary summary;
  for (const SetUp& set_up : kSetUps) {
    RunArguments changed = arguments;
    changed.sight.given.grounding = set_up.grounding;
    changed.sight.given.vlm.macro_micro = set_up.macro_micro;
    changed.run.shield = set_up.shield.value_or(arguments.run.shield);
    const std::string name = formatted("{}-{}", runs.size() + 1, set_up.name);
    runs.push_back(arguments.out / "runs" / name);
    summary = run_level(benchmark, changed.options(benchmark), runs.back(), arguments.overwrite,
                        show_progress(name), changed.sight_maker(benchmark));
    const SightTally tally = summary.sight.value_or(SightTally());
    Json row{{"name", name}, {"shield", name_of(changed.run.shield)}};
    for (const Metric metric : kShown) row[name_of(metric)] = summary.metrics[metric].mean;
    row.update(
        {{"vlm_questions", tally[Count::kQuestions]}, {"vlm_failed", tally[Count::kFailed]}});
    ablation["set_ups"].push_back(row);
  }
  const SightTally tally = summary.sight.value_or(SightTally());
  ablation.update(
      {{"labels", summary.labels},
       {"models", to_json(tally.models)},
       {"latency", latency_of(tally)},
       {"trigger_rate", per(static_cast<double>(tally[Count::kTriggered]), tally[Count::kSteps])}});
  write_output(arguments.out / "ablation.json", json_text(ablation, 2) + '\n', older);
  write_page(arguments.out / "report.html", report_html(runs, {}));

  print_setup(runs.back());
  print_models(tally.models);
  print(ablation);
}

}  // namespace

void add_ablate(Command& command) {
  auto& arguments = command.calls<AblateArguments>(run);
  arguments.sight.kind = SightKind::kZeroShot;
  arguments.run.shield = ShieldKind::kGreedy;
  // The set-ups differ in what the VLM is given, so it must be the one to decide.
  arguments.sight.given.judge.sure = 1;
  command.number("--level", arguments.run.level, 1, kLevels, "The level").required();
  command.path("--out", arguments.out, "Folder for runs/, ablation.json and report.html")
      .required();
  command.choice("--shield", arguments.run.shield, "The mental map");
  arguments.bind(command).required();
}

}  // namespace rulenav::app
