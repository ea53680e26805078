#include <unordered_set>

#include "rulenav/agents/landmark_demonstration.h"
#include "rulenav/agents/orar_senses.h"
#include "rulenav/agents/teacher.h"
#include "rulenav/app/picture_options.h"
#include "rulenav/app/printing.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/parallel.h"
#include "rulenav/core/version.h"
#include "rulenav/inject/view_export.h"
#include "rulenav/sim/landmark_directions.h"

namespace rulenav::app {
namespace {

struct DemonstrationsArguments {
  Inputs inputs;
  fs::path benchmark;
  std::optional<int> level;
  Dialect dialect = WalkOptions().dialect;
  int max_moves = kDefaultMaxMoves;
  std::optional<int> generated;
  std::optional<LandmarkSource> landmarks;
  std::uint64_t seed = 0;
  fs::path out;
  fs::path views;
  int view_width = kDefaultViewWidth;
  PictureSource pictures;
};

/// New routes that start where the given ones do, are as long, and keep to their streets.
std::vector<Episode> routes_like(const Benchmark& given, int count, std::uint64_t seed) {
  const Graph& graph = given.graph;
  std::unordered_set<NodeId> area;
  for (const Episode& episode : given.episodes) area.insert_range(episode.route);
  std::vector<Episode> episodes;
  Random random(seed, "routes for training");
  for (int i = 0; i < count; ++i) {
    Episode episode{formatted("generated-{}", i + 1)};
    episode.route = random_route(graph, random.pick(std::span(given.episodes)).start(),
                                 random.pick(std::span(given.episodes)).route.size() - 1, random,
                                 [&](NodeId node) { return area.contains(node); });
    episode.start_heading = initial_heading(graph, episode, StartHeading::kRoute, seed);
    episode.instruction = describe_route(graph, episode.route, random);
    episodes.push_back(std::move(episode));
  }
  return episodes;
}

/// For the landmark agent.
std::string landmark_lines(const Benchmark& given, const DemonstrationsArguments& arguments,
                           LandmarkSource source) {
  if (given.pois.empty() || arguments.level)
    throw Error("--landmark-source needs landmarks, and no level", "Give --pois, and no --level");
  const LandmarkPlan plan(given.graph, given.pois);
  std::vector<Episode> episodes = given.episodes;
  if (arguments.generated) {
    episodes = routes_like(given, *arguments.generated, arguments.seed);
    // Some are cut short, and some keep the plain directions, so that the agent can follow those.
    Random random(arguments.seed, "shorter routes");
    const std::size_t plain = episodes.size() / 20;
    for (Episode& episode : episodes | std::views::drop(plain)) {
      if (random.chance(0.15)) episode.route.resize(1 + random.below(episode.route.size()));
    }
    describe_by_landmarks(std::span(episodes).subspan(plain), plan, arguments.seed);
  }
  const LandmarkDemonstrations demonstrations(plan);
  std::vector<std::string> lines(episodes.size());
  parallel_for(lines.size(), [&](std::size_t i) {
    Json line = demonstrations.line_of(episodes[i], source, arguments.seed);
    if (line.is_null()) return;
    line["format"] = kFormatVersion;
    lines[i] = json_text(line) + '\n';
  });
  return joined(lines, "");
}

/// For each of the actions: the files of the views from where it is taken.
Json views_before(const Json& actions, State state, const Graph& graph,
                  const DemonstrationsArguments& arguments, WantedViews& wanted) {
  Json all = Json::array();
  for (const Json& action : actions) {
    Json& own = all.emplace_back();
    for (const double turn : kViewTurns) {
      own.push_back(want_view(wanted, graph, state.node,
                              llm_camera(state.heading.turned(turn), arguments.view_width)));
    }
    state = step(graph, arguments.dialect, state, action.get<Action>());
  }
  return all;
}

void run(const DemonstrationsArguments& arguments) {
  check_extension(arguments.out, {".jsonl", ".json"});
  refuse_stranger(arguments.out, json_with({"junctions", "senses"}));
  const bool stored = !arguments.benchmark.empty();
  if (stored ? !arguments.inputs.graph.empty() : arguments.inputs.graph.empty() || arguments.level)
    throw Error("these inputs do not go together",
                "Give a benchmark with any --level, or else --graph and --episodes");
  if (!arguments.views.empty() && (!stored || arguments.landmarks))
    throw Error("views are of a benchmark's level", "Give a benchmark, and no --landmark-source");
  const Benchmark given = stored ? read_benchmark(arguments.benchmark) : arguments.inputs.read();
  if (arguments.landmarks) {
    deliver(arguments.out, landmark_lines(given, arguments, *arguments.landmarks));
    return;
  }
  const Rules rules = given.rules(arguments.level.value_or(0));
  std::string text;
  std::size_t unwalkable = 0;
  WantedViews views;
  for (Episode episode : arguments.generated
                             ? routes_like(given, *arguments.generated, arguments.seed)
                             : given.episodes) {
    const NodeId goal = episode.goal();
    if (arguments.level)
      episode.route =
          legal_reference_route(given.graph, rules.mask(), episode, arguments.max_moves);
    const Heading start = initial_heading(given.graph, episode, StartHeading::kNearest, 0);
    Json line = episode.goal() == goal
                    ? demonstration_of(given.graph, episode, start, arguments.dialect)
                    : Json();
    if (line.is_null()) {
      ++unwalkable;
      continue;
    }
    line.update({{"format", kFormatVersion},
                 {"dialect", name_of(arguments.dialect)},
                 {"labels", Json::array({kTeacherLabel})},
                 {"instruction", episode.instruction},
                 {"start_heading", plain_number(start.degrees())},
                 {"path", path_json(episode.route, given.graph)}});
    if (arguments.level) line["level"] = *arguments.level;
    if (!arguments.views.empty())
      line["views"] =
          views_before(line["actions"], {episode.start(), start}, given.graph, arguments, views);
    text += json_text(line) + '\n';
  }
  if (!arguments.views.empty()) {
    const LevelPictures pictures(given, arguments.benchmark, arguments.level.value_or(0),
                                 arguments.pictures);
    fail_on_bad_panoramas(
        export_views(pictures, views, arguments.views, show_progress("views")).problems,
        "no demonstration is written");
  }
  if (unwalkable > 0) {
    warn(formatted("{} routes are left out: the {} dialect cannot walk them{}.", unwalkable,
                   name_of(arguments.dialect),
                   arguments.level ? ", or no legal way fits the moves" : ""));
  }
  deliver(arguments.out, text);
}

}  // namespace

void add_demonstrations(Command& command) {
  auto& arguments = command.calls<DemonstrationsArguments>(run);
  command.path("BENCH", arguments.benchmark, "A benchmark, in place of --graph and --episodes");
  command.number("--level", arguments.level, 0, kLevels,
                 "Walk this level's legal reference routes");
  command.choice("--dialect", arguments.dialect, "What the actions do");
  command
      .number("--max-moves", arguments.max_moves, 1, kMaxPathNodes - 1, "The longest legal route")
      .rare();
  Option& graph = arguments.inputs.bind_graph(command);
  Option& episodes = arguments.inputs.bind_episodes(command);
  graph.needs(episodes);
  episodes.needs(graph);
  command
      .number("--generated", arguments.generated, 0, 1e6,
              "Instead, this many new routes on the episodes' streets")
      .rare();
  arguments.inputs.bind_pois(command).needs(graph);
  command
      .choice("--landmark-source", arguments.landmarks,
              "The landmark agent's senses, not ORAR's; those from pictures are imitated")
      .rare();
  command.path("--out", arguments.out, "File to write, instead of standard output");
  const Option& views = command.path(
      "--views", arguments.views, "Folder for the views left, ahead and right before each action");
  command.number("--view-width", arguments.view_width, 64, 4096, "In pixels").rare().needs(views);
  bind_source(command, arguments.pictures);
  command.seed(arguments.seed);
}

}  // namespace rulenav::app
