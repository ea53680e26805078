#include <print>

#include "cli/command.h"
#include "cli/inject.h"
#include "cli/printing.h"
#include "cli/progress_bar.h"
#include "cli/sweep.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/levels.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/streets/town.h"

namespace rulenav::cli {
namespace {

struct Arguments {
  fs::path out = "demo";
  std::uint64_t seed = 0;
};

void run(const Arguments& arguments) {
  Benchmark benchmark{generate_town({.seed = arguments.seed})};
  benchmark.seed = arguments.seed;
  benchmark.episodes = generate_episodes(benchmark.graph, {.seed = arguments.seed});
  add_built_levels(benchmark, show_progress("betweenness"));
  write_benchmark(benchmark, arguments.out / "bench");
  std::print("A generated town: ");
  print_audit(benchmark, audit(benchmark));
  std::println("");
  for (int level = 1; level <= kLevels; ++level) {
    const InjectOptions options{
        .level = level, .store_panoramas = false, .examples = 4, .progress = show_progress};
    print_injection(inject(benchmark, arguments.out / "bench", options), options);
  }
  std::println("");
  sweep(benchmark, arguments.out / "bench", {.seed = arguments.seed}, arguments.out, true);
}

}  // namespace

void add_demo(CLI::App& program) {
  Command command(program, "demo", "Build, run and report on a generated town, with no download");
  auto& arguments = command.arguments<Arguments>();
  command.path("--out", arguments.out, "Folder to write; an earlier demo is replaced");
  command.seed(arguments.seed);
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
