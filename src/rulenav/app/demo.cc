#include <print>

#include "rulenav/app/command.h"
#include "rulenav/app/inject.h"
#include "rulenav/app/picture_options.h"
#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/sweep.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/levels.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/siting/siting.h"
#include "rulenav/streets/town.h"

namespace rulenav::app {
namespace {

struct DemoArguments {
  fs::path out = "demo";
  std::uint64_t seed = 0;
  std::size_t limit = 6;
  Siting siting = Siting::kMixed;
};

/// The demo replaces an earlier one unasked, so it must not take other work for one.
void claim_folder(const fs::path& out) {
  const fs::path mark = out / "runs/from-pixels-off";
  if (!fs::exists(mark)) {
    for (const char* name : {"bench", "runs", "report.html"}) {
      if (fs::exists(out / name))
        Source{out / name}.fail("it is no demo's, and would be overwritten",
                                "Choose another --out");
    }
  }
  check_sweep_destination(out);
  fs::create_directories(mark);
}

std::vector<fs::path> run_from_pixels(const Benchmark& benchmark, const DemoArguments& arguments) {
  std::println("\nFrom pixels");
  std::vector<fs::path> runs;
  std::vector<std::string> rows;
  for (const ShieldKind shield : {ShieldKind::kOff, ShieldKind::kExplore}) {
    const RunOptions options{
        .level = kLevels, .shield = shield, .seed = arguments.seed, .limit = arguments.limit};
    runs.push_back(arguments.out / formatted("runs/from-pixels-{}", name_of(shield)));
    const Summary summary =
        run_level(benchmark, options, runs.back(), true, show_progress("episodes"));
    const auto [mean, low, high] = summary.metrics[Metric::kLegalTc];
    rows.push_back(formatted(
        "{:<8} legal TC {:5.1f}% ({:.0f} to {:.0f}), {} violations in {} episodes", name_of(shield),
        100 * mean, 100 * low, 100 * high, summary.violations, summary.episodes));
  }
  print_setup(runs.back());
  std::println("{}", joined(rows, "\n"));
  std::println(
      "A generated town by day is easy. docs/results.md has real cities, by night and in rain.");
  return runs;
}

void run(const DemoArguments& arguments) {
  claim_folder(arguments.out);
  Benchmark benchmark{generate_town({.seed = arguments.seed})};
  benchmark.seed = arguments.seed;
  benchmark.episodes = generate_episodes(benchmark.graph, {.seed = arguments.seed});
  lay_out_streets(benchmark, {.style = arguments.siting});
  add_built_levels(benchmark, show_progress("betweenness"));
  site_signs(benchmark);
  write_benchmark(benchmark, arguments.out / "bench");
  benchmark.folder = fs::canonical(arguments.out / "bench");
  std::print("A generated town: ");
  print_audit(benchmark, audit(benchmark));
  const InjectOptions options{
      .level = kLevels, .store_panoramas = false, .examples = 4, .progress = show_progress};
  print_injection(inject(benchmark, arguments.out / "bench", options), options);
  std::vector<fs::path> runs = run_from_pixels(benchmark, arguments);
  std::println("\nThe planners compared, with the oracle's sight");
  runs.append_range(
      sweep(benchmark, {.sight = SightKind::kOracle, .seed = arguments.seed}, arguments.out, true));
  write_report(runs, arguments.out / "bench", arguments.out,
               frame_source_of(benchmark, arguments.out / "bench", {}));
}

}  // namespace

void add_demo(Command& command) {
  auto& arguments = command.calls<DemoArguments>(run);
  command.path("--out", arguments.out, "Folder to write; an earlier demo is replaced");
  command.number("--limit", arguments.limit, 1, 1e9, "Episodes to play from pixels");
  command.choice("--siting", arguments.siting, "Where signs stand");
  command.seed(arguments.seed);
}

}  // namespace rulenav::app
