#include <print>
#include <set>

#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/app/siting_options.h"
#include "rulenav/benchmark/benchmark_io.h"

namespace rulenav::app {
namespace {

struct BuildArguments {
  Inputs inputs;
  std::array<fs::path, kSplitNames.size()> splits;
  fs::path out;
  std::vector<fs::path> manifests;
  Traveller traveller = Traveller::kCar;
  std::uint64_t seed = 0;
  std::size_t samples = 0;
  Mix mix = Mix::kPaper;
  SitingArguments streets;
};

SitingOptions siting_of(const BuildArguments& arguments) {
  SitingOptions siting = arguments.streets.siting;
  if (siting.style == Siting::kSurveyed)
    throw Error("only a map has surveyed signs", "Name a style, or use `rulenav import-osm`");
  if (!arguments.manifests.empty()) {
    if (arguments.mix != Mix::kPaper)
      throw Error("manifests have their own mix", "Leave out --mix");
    siting.style = siting.style.value_or(Siting::kFixed);
  }
  return siting;
}

/// One benchmark to build.
struct Split {
  std::string name;  ///< Empty if it is the only one.
  fs::path out;
  Benchmark benchmark;
};

/// All are read before any is built, so that a bad file is found at once.
std::vector<Split> splits_of(const BuildArguments& arguments) {
  std::vector<Split> splits;
  const auto add = [&](const std::string& name, const fs::path& episodes, const fs::path& out) {
    check_benchmark_destination(out);
    Inputs inputs = arguments.inputs;
    inputs.episodes = episodes;
    splits.push_back({name, out, inputs.read()});
  };
  if (!arguments.inputs.episodes.empty()) add("", arguments.inputs.episodes, arguments.out);
  for (const auto [name, episodes] : std::views::zip(kSplitNames, arguments.splits)) {
    if (episodes.empty()) continue;
    if (holds_benchmark(arguments.out))
      Source{arguments.out}.fail("this is a benchmark, and cannot hold splits",
                                 "Choose another --out");
    add(std::string(name), episodes, arguments.out / name);
  }
  if (splits.empty())
    throw Error("there are no episodes", "Give --episodes, or --train, --dev and --test");
  return splits;
}

void warn_of_shared_routes(const Split& first, const Split& second) {
  const auto routes = first.benchmark.episodes | std::views::transform(&Episode::route) |
                      std::ranges::to<std::set>();
  const auto shared = std::ranges::count_if(second.benchmark.episodes, [&](const Episode& episode) {
    return routes.contains(episode.route);
  });
  if (shared > 0)
    warn(formatted("{} routes of {} are in {} too.", shared, second.name, first.name));
}

void build(const BuildArguments& arguments, const SitingOptions& siting, Split split) {
  Benchmark& benchmark = split.benchmark;
  benchmark.traveller = arguments.traveller;
  benchmark.seed = arguments.seed;
  benchmark.betweenness_samples = arguments.samples;
  benchmark.mix = arguments.mix;
  benchmark.u_turns = arguments.streets.u_turns;
  lay_out_streets(benchmark, siting);
  if (arguments.manifests.empty()) {
    add_built_levels(benchmark, show_progress("betweenness"));
  } else {
    add_manifest_levels(benchmark, arguments.manifests);
  }
  const SitingAccount account = site_signs(benchmark);
  std::vector<fs::path> inputs = arguments.inputs.files();
  inputs.append_range(arguments.splits);
  std::erase(inputs, fs::path());
  write_benchmark(benchmark, split.out, {}, inputs);
  print_audit(benchmark, audit(benchmark));
  print_siting(account);
  std::println("\nWrote {}", split.out.string());
}

void run(const BuildArguments& arguments) {
  const SitingOptions siting = siting_of(arguments);
  std::vector<Split> splits = splits_of(arguments);
  for (std::size_t second = 1; second < splits.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first)
      warn_of_shared_routes(splits[first], splits[second]);
  }
  for (Split& split : splits) {
    if (!split.name.empty()) std::println("\nSplit {}", split.name);
    build(arguments, siting, std::move(split));
  }
}

}  // namespace

void add_build(Command& command) {
  auto& arguments = command.calls<BuildArguments>(run);
  arguments.inputs.bind_graph(command).required();
  const Option& episodes = arguments.inputs.bind_episodes(command);
  command
      .path("--out", arguments.out,
            "Folder to write; an earlier benchmark is replaced, if unedited")
      .required();
  const Option& manifests =
      command
          .paths("--manifest", arguments.manifests,
                 "Take the levels from the authors' insert_task*_dataset.json, or their folder")
          .rare();
  for (const auto [name, file] : std::views::zip(kSplitNames, arguments.splits)) {
    Option& split =
        command.path(formatted("--{}", name), file,
                     formatted("Episodes for a benchmark of their own, in OUT/{}", name));
    split.excludes(episodes);
    split.excludes(manifests);
  }
  command.choice("--traveller", arguments.traveller, "Whom the signs must bind");
  command.choice("--mix", arguments.mix,
                 "Which moves are blocked: mostly by closures, mostly turns, or both");
  arguments.streets.bind(command);
  arguments.inputs.bind_catalogues(command);
  arguments.inputs.bind_pois(command);
  bind_samples(command, arguments.samples);
  command.seed(arguments.seed);
}

}  // namespace rulenav::app
