#include "rulenav/streets/town.h"

#include <print>

#include "cli/command.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav::cli {
namespace {

struct TownArguments {
  TownOptions town;
  fs::path out;
  bool overwrite = false;
};

void run(const TownArguments& arguments) {
  if (!arguments.overwrite && fs::exists(arguments.out / "nodes.txt")) {
    Source{arguments.out}.fail("it holds a graph", "Choose another --out, or give --overwrite");
  }
  const Graph graph = generate_town(arguments.town);
  write_graph(graph, arguments.out);
  std::println("Wrote {} nodes and {} links to {}", graph.node_count(), graph.link_count(),
               arguments.out.string());
}

}  // namespace

void add_town(CLI::App& program) {
  Command command(program, "town", "Generate a street graph with irregular blocks");
  auto& arguments = command.arguments<TownArguments>();
  command.path("--out", arguments.out, "Folder for nodes.txt and links.txt").required();
  command.number("--blocks", arguments.town.blocks, 1, 400, "Blocks along each side");
  command.flag("--overwrite", arguments.overwrite, "Replace a graph that --out holds");
  command.seed(arguments.town.seed);
  command.action([&] { run(arguments); });
}

}  // namespace rulenav::cli
