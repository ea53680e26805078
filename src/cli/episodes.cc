#include "cli/printing.h"
#include "cli/shared_options.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav::cli {
namespace {

struct EpisodesArguments {
  Inputs inputs;
  EpisodeOptions episodes;
  std::optional<int> min_moves;
  std::optional<int> max_moves;
  fs::path out;
};

void run(const EpisodesArguments& arguments) {
  // One bound given alone takes the other along.
  EpisodeOptions options = arguments.episodes;
  options.max_moves =
      arguments.max_moves.value_or(std::max(options.max_moves, arguments.min_moves.value_or(0)));
  options.min_moves = arguments.min_moves.value_or(std::min(options.min_moves, options.max_moves));
  const Graph graph = read_graph(arguments.inputs.graph);
  deliver(arguments.out, episodes_text(generate_episodes(graph, options), graph));
}

}  // namespace

void add_episodes(CLI::App& program) {
  Command command(program, "episodes", "Generate routes and instructions on any graph");
  auto& arguments = command.arguments<EpisodesArguments>();
  arguments.inputs.bind_graph(command).required();
  command.path("--out", arguments.out, "File to write, instead of standard output");
  command.number("--count", arguments.episodes.count, 1, 1e6, "How many");
  command.number("--min-moves", arguments.min_moves, 1, kMaxRouteNodes - 1,
                 "Shortest route (default 30)");
  command.number("--max-moves", arguments.max_moves, 1, kMaxRouteNodes - 1,
                 "Longest route (default 45)");
  command.seed(arguments.episodes.seed);
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
