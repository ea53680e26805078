#include "cli/printing.h"
#include "cli/shared_options.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav::cli {
namespace {

struct EpisodesArguments {
  Inputs inputs;
  EpisodeArguments episodes;
  fs::path out;
};

void run(const EpisodesArguments& arguments) {
  const Graph graph = read_graph(arguments.inputs.graph);
  deliver(arguments.out,
          episodes_text(generate_episodes(graph, arguments.episodes.options()), graph));
}

}  // namespace

void add_episodes(CLI::App& program) {
  Command command(program, "episodes", "Generate routes and instructions on any graph");
  auto& arguments = command.arguments<EpisodesArguments>();
  arguments.inputs.bind_graph(command).required();
  command.path("--out", arguments.out, "File to write, instead of standard output");
  arguments.episodes.bind(command);
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
