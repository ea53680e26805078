#include "rulenav/benchmark/criticality.h"

#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/core/ownership.h"

namespace rulenav::app {

void add_criticality(Command& command) {
  struct Arguments {
    Inputs inputs;
    BetweennessOptions betweenness;
    fs::path out;
  };
  auto& arguments = command.arguments<Arguments>();
  arguments.inputs.bind_graph(command).required();
  arguments.inputs.bind_episodes(command).required();
  command.path("--out", arguments.out, "File to write, instead of standard output");
  bind_samples(command, arguments.betweenness.samples);
  command.seed(arguments.betweenness.seed);
  command.action = [&] {
    refuse_to_overwrite(arguments.inputs.episodes, arguments.out);
    check_extension(arguments.out, {".tsv"});
    refuse_stranger(arguments.out, [](std::string_view start) {
      return start.starts_with("node\tdegree\tbetweenness\tpath_dependence\t");
    });
    const Benchmark benchmark = arguments.inputs.read();
    const auto scores = criticality(benchmark.graph, benchmark.episodes, arguments.betweenness,
                                    show_progress("betweenness"));
    deliver(arguments.out, criticality_tsv(scores, benchmark.graph));
  };
}

}  // namespace rulenav::app
