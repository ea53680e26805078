#include "rulenav/benchmark/suite.h"

#include <print>

#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/osm_import.h"
#include "rulenav/osm/osmium.h"

namespace rulenav::app {
namespace {

struct SuiteArguments {
  std::string name;
  fs::path out;
  bool mini = false;
  Inputs inputs;
  fs::path extract;
  FetchOptions downloads;
};

void list_suites() {
  for (const Suite& suite : all_suites()) std::println("{:<28}{}", suite.name, suite.summary);
}

/// The parts that a suite does not store, from the user's files or else from downloads.
std::optional<Benchmark> parts_for(const Suite& suite, const SuiteArguments& arguments) {
  Inputs inputs = arguments.inputs;
  const std::array files{std::pair(&inputs.graph, "graph"), std::pair(&inputs.episodes, "dev.json"),
                         std::pair(&inputs.pois, "pois.txt")};
  const auto given =
      std::ranges::count_if(files, [](const auto& each) { return !each.first->empty(); });
  if ((given > 0 && suite.data_set.empty()) ||
      (!arguments.extract.empty() && suite.extract.empty()))
    throw Error(suite.name + " is not made from these files", "Leave them out");
  if (!suite.extract.empty()) {
    const fs::path file = arguments.extract.empty() ? fetch_file(arguments.downloads, suite.extract,
                                                                 show_progress(suite.name))
                                                    : arguments.extract;
    return osm::import_map(osm::read_extract(file), Traveller::kCar).benchmark;
  }
  if (suite.data_set.empty()) return std::nullopt;
  FetchOptions downloads = arguments.downloads;
  downloads.dataset = parse_named<Dataset>(suite.data_set, {});
  const fs::path folder = given < std::ssize(files) ? fetch_dataset(downloads, show_progress) : "";
  for (const auto& [path, name] : files) {
    if (path->empty()) *path = folder / name;
  }
  std::println("{}", credit_of(downloads.dataset));
  return inputs.read();
}

void run(const SuiteArguments& arguments) {
  if (arguments.name.empty() != arguments.out.empty())
    throw Error("a suite needs both its NAME and --out",
                "Give both, or neither to list the suites");
  if (arguments.name.empty()) {
    list_suites();
    return;
  }
  const std::string name = folded(arguments.name);
  std::vector<std::pair<const Suite*, fs::path>> wanted;
  for (const Suite& suite : all_suites()) {
    if (suite.name == name) {
      wanted.emplace_back(&suite, arguments.out);
    } else if (suite.family() == name) {
      wanted.emplace_back(&suite, arguments.out / fs::path(suite.name).filename());
    }
  }
  if (wanted.empty()) {
    throw Error("there is no suite " + excerpt(arguments.name),
                "Choose from: " + joined(all_suites() | std::views::transform(&Suite::name)));
  }
  if (wanted.size() > 1 && !arguments.extract.empty())
    throw Error("--extract is the map of one city", "Name that one, as " + wanted[0].first->name);
  for (const fs::path& out : std::views::values(wanted)) check_benchmark_destination(out);
  for (const auto& [suite, out] : wanted) {
    const Benchmark benchmark = thaw(*suite, parts_for(*suite, arguments), arguments.mini);
    write_benchmark(benchmark, out, {}, arguments.inputs.files());
    std::println("Wrote {}{} to {}: {} episodes, at Levels 0 to {}.", suite->name,
                 arguments.mini ? " mini" : "", out.string(), benchmark.episodes.size(),
                 benchmark.levels.size() - 1);
    if (!suite->extract.empty()) std::println("{}", benchmark.credit());
  }
}

}  // namespace

void add_suite(Command& command) {
  auto& arguments = command.calls<SuiteArguments>(run);
  command.text("NAME", arguments.name, "The suite to write; without one, all are listed");
  command.path("--out", arguments.out,
               "Folder to write; an earlier benchmark is replaced, if unedited");
  command.flag("--mini", arguments.mini,
               "Only its small, fixed subset of episodes, for paid models");
  command.group("IN PLACE OF DOWNLOADS", [&] {
    arguments.inputs.bind_graph(command);
    arguments.inputs.bind_episodes(command);
    arguments.inputs.bind_pois(command);
    command.path("--extract", arguments.extract, "The map of one city");
  });
  bind_downloads(command, arguments.downloads);
}

}  // namespace rulenav::app
