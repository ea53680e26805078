#include "rulenav/app/printing.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/landmarks.h"
#include "rulenav/core/ownership.h"
#include "rulenav/sim/landmark_directions.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav::app {

void add_episodes(Command& command) {
  struct Arguments {
    Inputs inputs;
    EpisodeArguments episodes;
    fs::path out;
  };
  auto& arguments = command.arguments<Arguments>();
  arguments.inputs.bind_graph(command).required();
  arguments.inputs.bind_pois(command);
  command.path("--out", arguments.out, "File to write, instead of standard output");
  arguments.episodes.bind(command);
  command.action = [&] {
    check_extension(arguments.out, {".jsonl", ".json"});
    if (arguments.out.filename() == "episodes.jsonl" &&
        holds_benchmark(arguments.out.parent_path()))
      fail_on_stranger(arguments.out);
    refuse_stranger(arguments.out, [](std::string_view start) {
      return start.starts_with(R"({"route_id":1,"navigation_text":)");
    });
    const Graph graph = read_graph(arguments.inputs.graph);
    const EpisodeOptions options = arguments.episodes.options();
    std::vector<Episode> episodes = generate_episodes(graph, options);
    if (const fs::path& pois = arguments.inputs.pois; !pois.empty())
      describe_by_landmarks(episodes, {graph, osm::read_pois_for(graph, pois)}, options.seed);
    deliver(arguments.out, episodes_text(episodes, graph));
  };
}

}  // namespace rulenav::app
