#include <print>

#include "cli/printing.h"
#include "cli/progress_bar.h"
#include "cli/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"

namespace rulenav::cli {
namespace {

struct OneRunArguments : RunArguments {
  fs::path out;
};

void run(const OneRunArguments& arguments) {
  const Benchmark benchmark = read_benchmark(arguments.benchmark);
  const RunOptions options = arguments.options(benchmark);
  const Summary summary = run_level(benchmark, options, arguments.out, arguments.overwrite,
                                    show_progress("episodes"), arguments.sight_maker(benchmark));
  std::println("Level {}, agent {}, shield {}, {} protocol", options.level, name_of(options.agent),
               name_of(options.shield), name_of(options.walk.protocol));
  print_summary(summary);
}

}  // namespace

void add_run(CLI::App& program) {
  Command command(program, "run", "Run an agent behind a shield at one level, and score it");
  auto& arguments = command.arguments<OneRunArguments>();
  command.number("--level", arguments.run.level, 0, kLevels, "0 (no signs) to 4").required();
  command.path("--out", arguments.out, "Folder to write; a killed run resumes there").required();
  command.choice("--shield", arguments.run.shield, "What happens on a conflict");
  arguments.bind(command);
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
