#include "rulenav/eval/score.h"

#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"

namespace rulenav::app {
namespace {

struct ScoreArguments {
  Inputs inputs;
  fs::path manifest;
  fs::path benchmark;
  fs::path runs;
  fs::path out;
  ScoreOptions score;
  WalkArguments walk;
  bool overwrite = false;
};

void run(const ScoreArguments& arguments) {
  if (arguments.benchmark.empty() && arguments.inputs.graph.empty()) {
    throw Error("there is nothing to score against",
                "Give --graph and --episodes, or --bench and --level");
  }
  for (const char* name : {"episodes.jsonl", "unfinished.jsonl"})
    refuse_to_overwrite(arguments.runs, arguments.out / name);
  Benchmark benchmark =
      arguments.benchmark.empty() ? arguments.inputs.read() : read_benchmark(arguments.benchmark);
  // The file of episodes is all that names such a data set.
  if (arguments.benchmark.empty()) benchmark.folder = arguments.inputs.episodes;
  ScoreOptions options = arguments.score;
  options.walk = arguments.walk.options();
  options.start_heading = arguments.walk.start_heading.value_or(options.start_heading);
  options.dialect_is_assumed =
      !arguments.walk.dialect && options.walk.protocol == Protocol::kStrict;
  if (!arguments.manifest.empty()) {
    add_manifest_levels(benchmark, {&arguments.manifest, 1});
    if (benchmark.levels.size() > 2) {
      Source{arguments.manifest}.fail("it holds several manifests",
                                      "Name the one to score against");
    }
    options.level = benchmark.levels.rbegin()->first;
  }
  print_run(arguments.out, score_runs(benchmark, read_text(arguments.runs), options, arguments.out,
                                      arguments.overwrite, show_progress("episodes")));
}

}  // namespace

void add_score(Command& command) {
  auto& arguments = command.calls<ScoreArguments>(run);
  command.path("--runs", arguments.runs, "Lines with id and path or actions, or VELMA's results")
      .required();
  command.path("--out", arguments.out, "Folder to write").required();

  Option& graph = arguments.inputs.bind_graph(command);
  Option& episodes = arguments.inputs.bind_episodes(command);
  graph.needs(episodes);
  episodes.needs(graph);
  command.path("--manifest", arguments.manifest, "Rules from one of the authors' manifests")
      .rare()
      .needs(graph);
  arguments.inputs.bind_catalogues(command).needs(graph);
  Option& bench =
      command.path("--bench", arguments.benchmark, "Graph, episodes and rules from a benchmark");
  Option& level = command.number("--level", arguments.score.level, 0, kLevels, "Its level");
  bench.excludes(graph);
  bench.needs(level);
  level.needs(bench);

  arguments.walk.bind(command);
  command.text("--agent", arguments.score.agent, "The agent's name in reports");
  command.text("--shield", arguments.score.shield, "The shield's name in reports");
  command.flag("--subset", arguments.score.subset,
               "Score only the episodes that have a run; otherwise the others count as failed");
  command.flag("--overwrite", arguments.overwrite, "Replace a `rulenav run` that --out holds");
  command.seed(arguments.score.seed);
}

}  // namespace rulenav::app
