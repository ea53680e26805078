#include "rulenav/app/sweep.h"

#include <cstdio>
#include <print>

#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/ownership.h"
#include "rulenav/eval/run_folder.h"
#include "rulenav/report/escaping.h"
#include "rulenav/report/report.h"
#include "rulenav/report/run_results.h"

namespace rulenav::app {
namespace {

struct SweepArguments {
  RunArguments run;
  fs::path out;
};

Signature older_report() { return containing("<title>rulenav report</title>"); }

/// Halves round up, as they do in the report.
std::string sweep_cell(const Summary& summary) {
  return formatted("{:>7} {:>7}",
                   figure_of(Metric::kLegalTc, summary.metrics[Metric::kLegalTc].mean),
                   '(' + figure_of(Metric::kCvr, summary.metrics[Metric::kCvr].mean) + ')');
}

}  // namespace

void check_sweep_destination(const fs::path& out) {
  check_report_destination(out / "report.html");
  for (const fs::path& run : runs_in(out / "runs")) {
    const std::string name = run.filename();
    if (name.starts_with("level-") || name.starts_with("from-pixels-")) check_run_destination(run);
  }
}

std::vector<fs::path> sweep(const Benchmark& benchmark, RunOptions options, const fs::path& out,
                            bool overwrite, const SightMaker& make_sight) {
  std::println("Legal TC % (CVR %) of agent {}", name_of(options.agent));
  std::print("{:<8}", "shield");
  for (const int level : std::views::keys(benchmark.levels))
    std::print("{:>14}{}", "Level ", level);
  std::println("");

  std::vector<fs::path> runs;
  // Those of the runs with no shield, which come first, hold of all.
  std::vector<std::string> common_labels;
  std::optional<SightTally> sight;
  std::size_t unusable_answers = 0;
  for (std::size_t shield = 0; shield < names_of(options.shield).size(); ++shield) {
    options.shield = static_cast<ShieldKind>(shield);
    // No other built-in agent can heed a refusal.
    if (options.shield == ShieldKind::kVeto && options.agent != AgentKind::kLlm) continue;
    std::string row = formatted("{:<8}", name_of(options.shield));
    std::vector<std::string> labels;
    for (const int level : std::views::keys(benchmark.levels)) {
      options.level = level;
      const std::string name = formatted("level-{}-{}", level, name_of(options.shield));
      runs.push_back(out / "runs" / name);
      const Summary summary =
          run_level(benchmark, options, runs.back(), overwrite, show_progress(name), make_sight);
      row += sweep_cell(summary);
      for (const std::string& label : summary.labels) {
        if (!std::ranges::contains(common_labels, label) && !std::ranges::contains(labels, label))
          labels.push_back(label);
      }
      unusable_answers += summary.unusable_answers;
      if (summary.sight) sight = sight.value_or(SightTally()) += *summary.sight;
    }
    if (shield == 0) common_labels.swap(labels);
    std::println("{}{}{}", row, labels.empty() ? "" : "  ", joined(labels, "; "));
    std::fflush(stdout);
  }
  std::println("Measured on {}.", plain_line(task_text(read_results(runs.back()))));
  print_labels(common_labels);
  if (unusable_answers > 0) std::println("Unusable answers of the agent: {}.", unusable_answers);
  if (sight) print_sight(*sight);
  return runs;
}

void check_report_destination(const fs::path& file) {
  check_extension(file, {".html", ".htm"});
  check_replaceable(file, older_report());
}

void write_page(const fs::path& file, std::string_view page) {
  write_output(file, page, older_report());
}

void write_report(std::span<const fs::path> runs, const fs::path& benchmark, const fs::path& out,
                  const FrameSource& frame_source) {
  write_page(out / "report.html", report_html(runs, std::array{benchmark}, frame_source));
  std::println("\nOpen {}", fs::absolute(out / "report.html").string());
}

void add_sweep(Command& command) {
  auto& arguments = command.arguments<SweepArguments>();
  command.path("--out", arguments.out, "Folder for runs/ and report.html").required();
  arguments.run.bind(command);
  command.action = [&] {
    check_sweep_destination(arguments.out);
    const Benchmark benchmark = read_benchmark(arguments.run.benchmark);
    const std::vector<fs::path> runs =
        sweep(benchmark, arguments.run.options(benchmark), arguments.out, arguments.run.overwrite,
              arguments.run.sight_maker(benchmark));
    write_report(runs, arguments.run.benchmark, arguments.out);
  };
}

}  // namespace rulenav::app
