#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/eval/merge.h"

namespace rulenav::app {

void add_run(Command& command) {
  struct Arguments : OneRunArguments {
    fs::path out;
  };
  auto& arguments = command.arguments<Arguments>();
  command.path("--out", arguments.out, "Folder to write; a killed run resumes there").required();
  arguments.bind_one(command);
  command.action = [&] {
    const Benchmark benchmark = read_benchmark(arguments.benchmark);
    const RunOptions options = arguments.options_of_one(benchmark);
    const Summary summary = run_level(benchmark, options, arguments.out, arguments.overwrite,
                                      show_progress("episodes"), arguments.sight_maker(benchmark));
    if (arguments.shard) note_benchmark(arguments.out, arguments.benchmark);
    print_run(arguments.out, summary);
  };
}

}  // namespace rulenav::app
