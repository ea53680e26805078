#include <print>
#include <set>

#include "rulenav/app/picture_options.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/inject/view_export.h"

namespace rulenav::app {
namespace {

struct ViewsArguments {
  LevelArguments level;
  ViewOptions views;
  std::optional<int> height;
  std::vector<std::string> nodes;
  bool routes = false;
  std::size_t cache_megabytes = kDefaultCacheBytes >> 20U;
  fs::path out;
};

std::vector<NodeId> chosen_nodes(const ViewsArguments& arguments, const Benchmark& benchmark) {
  std::set<NodeId> nodes;
  for (const std::string& name : arguments.nodes) {
    nodes.insert(benchmark.graph.nodes().require(name, {"--node"}));
  }
  if (arguments.routes) {
    for (const Episode& episode : benchmark.episodes)
      nodes.insert(episode.route.begin(), episode.route.end());
  }
  if (arguments.nodes.empty() && !arguments.routes) {
    for (const NodeId node : benchmark.graph.node_ids()) nodes.insert(node);
  }
  return {nodes.begin(), nodes.end()};
}

void run(const ViewsArguments& given) {
  ViewsArguments arguments = given;
  const Benchmark benchmark = read_benchmark(arguments.level.benchmark);
  const std::vector<NodeId> nodes = chosen_nodes(arguments, benchmark);
  arguments.level.source.cache_bytes = arguments.cache_megabytes << 20U;
  arguments.views.camera.size.height = arguments.height.value_or(arguments.views.camera.size.width);
  const LevelPictures pictures(benchmark, arguments.level.benchmark, arguments.level.level,
                               arguments.level.source);
  const ExportedViews exported =
      export_views(pictures, nodes, arguments.views, arguments.out, show_progress("views"));
  std::println("Wrote {} views ({}) to {}", exported.count, arguments.level.source.kind(),
               arguments.out.string());
  fail_on_bad_panoramas(exported.problems, "their nodes have no views");
}

}  // namespace

void add_views(Command& command) {
  auto& arguments = command.calls<ViewsArguments>(run);
  arguments.level.bind(command, 0).required();
  command.path("--out", arguments.out, "Folder to write; a job that was cut off resumes")
      .required();
  command.texts("--node", arguments.nodes, "Only these nodes");
  command.flag("--routes", arguments.routes, "Only the nodes of the reference routes");
  Camera& camera = arguments.views.camera;
  command.number("--fov", camera.fov, 1, 179, "Degrees from the left edge to the right");
  command.number("--pitch", camera.pitch, -90, 90, "Degrees above the horizon").rare();
  command.number("--width", camera.size.width, 8, 4096, "In pixels");
  command.number("--height", arguments.height, 8, 4096, "In pixels; by default the width");
  command
      .number("--slices", arguments.views.slices, 1, 72,
              "Give each link the nearest of this many even slices, as the paper does")
      .rare();
  command
      .number("--cache", arguments.cache_megabytes, 0, 1 << 20, "MiB of decoded panoramas to keep")
      .rare();
}

}  // namespace rulenav::app
