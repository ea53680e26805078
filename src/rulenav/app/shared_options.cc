#include "rulenav/app/shared_options.h"

#include <print>
#include <set>

#include "rulenav/agents/landmark.h"
#include "rulenav/agents/orar.h"
#include "rulenav/app/picture_options.h"
#include "rulenav/artwork/sign_drawing.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/landmarks.h"
#include "rulenav/benchmark/road_map.h"
#include "rulenav/benchmark/suite.h"
#include "rulenav/core/ownership.h"
#include "rulenav/sensors/level_sight.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav::app {
namespace {

constexpr double kHuge = 1e9;

}  // namespace

Option& Inputs::bind_graph(Command& command) {
  return command.path("--graph", graph,
                      "Folder with nodes.txt and links.txt, or StreetLearn's files");
}

Option& Inputs::bind_episodes(Command& command) {
  return command.path("--episodes", episodes, "Episodes of Touchdown or map2seq");
}

Option& Inputs::bind_catalogues(Command& command) {
  return command.paths("--catalogue", catalogues, "Files that extend the built-in sign catalogue")
      .rare();
}

Option& Inputs::bind_pois(Command& command) {
  return command.path("--pois", pois, "Landmarks: map2seq's pois.txt, or an OpenStreetMap extract");
}

Catalogue Inputs::read_catalogue() const {
  Catalogue catalogue = Catalogue::built_in();
  for (const fs::path& file : catalogues) catalogue.extend(read_text(file));
  return catalogue;
}

std::vector<fs::path> Inputs::files() const {
  std::vector<fs::path> all = catalogues;
  all.insert(all.end(), {graph, episodes});
  if (!pois.empty()) all.push_back(pois);
  return all;
}

Benchmark Inputs::read() const {
  Benchmark benchmark{read_graph(graph), {}, read_catalogue()};
  benchmark.episodes = read_episodes(read_text(episodes), benchmark.graph);
  if (!pois.empty()) benchmark.pois = osm::read_pois_for(benchmark.graph, pois);
  return benchmark;
}

void GraphDestination::bind(Command& command) {
  command.path("--out", folder, "Folder for nodes.txt and links.txt").required();
  command.flag("--overwrite", overwrite, "Replace the graph that rulenav wrote there, if unedited");
}

void GraphDestination::check() const {
  if (holds_benchmark(folder / "..") && same_place(folder, folder / "../graph"))
    Source{folder}.fail("this is a benchmark's own graph", "Choose another --out");
  for (const char* name : {"nodes.txt", "links.txt"}) {
    check_replaceable(folder / name);
    if (fs::exists(folder / name) && !overwrite)
      Source{folder}.fail("it holds a graph", "Choose another --out, or give --overwrite");
  }
}

void GraphDestination::write(const Graph& graph) const {
  write_graph(graph, folder);
  std::println("Wrote {} nodes and {} links to {}", graph.node_count(), graph.link_count(),
               folder.string());
}

void WalkArguments::bind(Command& command) {
  command.choice("--protocol", walk.protocol, "How violations are counted").rare();
  command.choice("--dialect", dialect,
                 "What actions do (default velma, or rule-vln under the release's protocol)");
  command
      .choice("--start-heading", start_heading,
              "Which way the agent faces at first (default nearest, or release in a run under "
              "that protocol)")
      .rare();
  command
      .number("--max-moves", walk.max_moves, 1, kMaxPathNodes - 1,
              "Moves an episode, detours included, under the strict protocol")
      .rare();
  command.number("--max-actions", walk.max_actions, 1, 1e6, "Actions of the policy an episode")
      .rare();
}

WalkOptions WalkArguments::options() const {
  WalkOptions options = walk;
  options.dialect =
      dialect.value_or(walk.protocol == Protocol::kRelease ? Dialect::kRuleVln : Dialect::kVelma);
  return options;
}

Option& LlmArguments::bind_server(Command& command) {
  Option& url = command.text("--llm-url", chat.url,
                             "An OpenAI-compatible server; any key comes from RULENAV_VLM_KEY");
  command.text("--llm-model", chat.model, "The model to ask it for (default smolvlm)");
  command.number("--llm-max-tokens", max_tokens, 1, 1e5,
                 "Longest answer (default 256, or 4096 for a reasoning model)");
  command.number("--llm-timeout", chat.timeout_seconds, 0.1, 3600, "Seconds to wait for an answer");
  command.number("--llm-requests", requests, 1, 64, "Requests at once");
  command.number("--llm-budget", chat.budget, 1, 1e15,
                 "The most tokens, in and out, that this command may pay for");
  return url;
}

LlmOptions LlmArguments::options(bool no_cache) const {
  LlmOptions own = *this;
  own.cache = !no_cache;
  limit_tokens(own.chat, max_tokens);
  return own;
}

Option& RunArguments::bind(Command& command) {
  command.path("BENCH", benchmark, "Folder made by `rulenav build`").required();
  command.choice("--agent", run.agent, "The base policy");
  command.number("--limit", run.limit, 1, kHuge, "Play only the first N episodes");
  command.number("--sample", run.sample, 1, kHuge,
                 "Play only N episodes, drawn at random by --seed");
  command.flag("--overwrite", overwrite, "Start afresh, replacing what --out holds");
  command.seed(run.seed);
  walk.bind(command);
  command.choice("--conditions", conditions,
                 "Real adds weather, clutter, noise and drift (default ideal, or the suite's)");
  command.choice("--camera", run.camera, "What the shield sees through").rare();

  command.group("SHIELD", [&] {
    command.number("--miss-rate", run.oracle.miss_rate, 0, 1,
                   "Chance that the oracle overlooks a sign");
    command.number("--confusion-rate", run.oracle.confusion_rate, 0, 1,
                   "Chance that it reads a sign as another restriction");
    command.number("--odometry-noise", run.odometry_noise, 0, 1,
                   "Error of each move, as a share of its length");
    command.path("--known-rules", known_rules,
                 "mapped: start from the rules of this extract or benchmark, as far as they go");
  });
  bind_planners(command);
  command.group("AGENTS", [&] {
    command.path("--orar", orar, "A folder made by `./run train-orar`, for the built-in one");
    command.choice("--landmark-source", landmark_source,
                   "Tell the agent what is in view, or read it (default pictures, for landmark)");
    command.path("--landmark-weights", landmark_weights,
                 "A folder made by `./run train-landmark`, for the built-in one");
    llm.bind_server(command);
    command.path("--llm-prompt", llm.prompt, "A text with slots, in place of the built-in prompt");
    command.flag("--llm-views", llm.sends_views, "Send it the views too, if it is multimodal");
    command.number("--llm-view-width", llm.view_width, 64, 4096, "Their width in pixels");
    command.path("--landmarks", llm.landmarks, "Lines of node, name and heading, for llm");
  });
  bind_source(command, pictures);
  sight.bind_reader(command);
  return sight.bind_verdict(command);
}

void RunArguments::bind_planners(Command& command) {
  command.group("SHIELD", [&] {
    command.number("--max-detour-moves", run.max_detour_moves, 1, kMaxPathNodes,
                   "Moves after which a detour is given up");
    command.choice(
        "--closures", run.closures,
        "How far a closure reaches (default link, or street with real rules or limited U-turns)");
    command.number("--loop-similarity", run.loop_similarity, 0, 1,
                   "Cosine above which image features show the same place");
    command.number("--backtrack-penalty", run.greedy.backtrack_penalty, 0, kHuge,
                   "greedy: cost of going near a visited place");
    command.number("--backtrack-radius", run.greedy.backtrack_radius, 0, kHuge,
                   "greedy: how near that is, in steps");
    command.number("--backtrack-memory", run.greedy.backtrack_memory, 0, kHuge,
                   "greedy: how many visited places count; 0 is all");
    command.number("--arrival-radius", run.greedy.arrival_radius, 0, kHuge,
                   "greedy: how near to the target ends a detour, in steps");
  });
}

SightKind RunArguments::sight_for(const Benchmark& opened) const {
  if (sight.kind || sight.chosen() != SightKind::kBuiltin || !sight.given.weights.empty())
    return sight.chosen();
  if (run.oracle.miss_rate > 0 || run.oracle.confusion_rate > 0) return SightKind::kOracle;
  const auto designs = opened.levels | std::views::values | std::views::join |
                       std::views::transform(&Sign::design) | std::ranges::to<std::set>();
  const bool has_own_signs =
      std::ranges::any_of(designs, [](const std::string& design) { return !sign_svg(design); });
  return has_own_signs && pictures.panoramas.empty() && pictures.packs.empty()
             ? SightKind::kOracle
             : SightKind::kBuiltin;
}

RunOptions RunArguments::options(const Benchmark& opened) const {
  RunOptions options = run;
  options.sight = sight_for(opened);
  const Suite* suite = find_suite(opened.suite);
  options.conditions = conditions.value_or(
      suite != nullptr
          ? parse_named<Conditions>(suite->settings["conditions"].get<std::string>(), {})
          : run.conditions);
  if (!pictures.panoramas.empty()) options.departures.emplace_back("photographs");
  if (!pictures.packs.empty()) options.departures.emplace_back("other artwork");
  options.walk = walk.options();
  options.start_heading = walk.start_heading.value_or(
      options.walk.protocol == Protocol::kRelease ? StartHeading::kRelease : run.start_heading);
  if (!known_rules.empty()) {
    rules_of_the_map = std::make_shared<Rules>(rules_on(
        opened.graph, read_map_or_benchmark(known_rules, opened.traveller), {known_rules}));
    options.known_rules = rules_of_the_map.get();
  }
  if ((!orar.empty() && run.agent != AgentKind::kOrar) ||
      ((!llm.chat.url.empty() || !llm.landmarks.empty() || !llm.prompt.empty()) &&
       run.agent != AgentKind::kLlm)) {
    throw Error("some options are for another agent",
                "Give --agent orar with --orar, and --agent llm with --llm-url, --llm-prompt and "
                "--landmarks");
  }
  const bool is_landmark = run.agent == AgentKind::kLandmark;
  const bool is_llm = run.agent == AgentKind::kLlm;
  if ((!landmark_weights.empty() && !is_landmark) || (llm.sends_views && !is_llm) ||
      (landmark_source && !is_landmark && !is_llm && !has_own_policy)) {
    throw Error("some options are for another agent",
                "--landmark-weights is for --agent landmark, --llm-views for --agent llm, and "
                "--landmark-source for either");
  }
  if (is_landmark || landmark_source || llm.sends_views) {
    landmark_sight = std::make_shared<LandmarkSight>(
        opened, benchmark,
        LandmarkSight::Options{
            is_landmark ? landmark_source.value_or(LandmarkSource::kPictures) : landmark_source,
            pictures, !sight.no_cache});
  }
  if (is_landmark) {
    policy = landmark_policy(landmark_sight, landmark_weights);
  } else if (run.agent == AgentKind::kOrar) {
    options.walk.dialect = walk.dialect.value_or(Dialect::kTouchdown);
    policy = orar_policy(orar);
  } else if (is_llm) {
    LlmOptions own = llm.options(sight.no_cache);
    own.sight = landmark_sight;
    policy = llm_policy(opened.graph, own);
  }
  options.policy = policy.get();
  return options;
}

void OneRunArguments::bind_one(Command& command) {
  command.number("--level", run.level, 0, kLevels, "0 (no signs) to 4").required();
  command.choice("--shield", run.shield, "What happens on a conflict");
  command.shard(shard, "Play every N-th episode from the I-th, counting from 0; see `merge`")
      .rare();
  bind(command);
}

RunOptions OneRunArguments::options_of_one(const Benchmark& opened) const {
  if (!known_rules.empty() && run.shield != ShieldKind::kMapped)
    throw Error("only the mapped shield has a map", "Give --shield mapped with --known-rules");
  RunOptions chosen = options(opened);
  chosen.shard = shard.value_or(Shard());
  return chosen;
}

SightMaker RunArguments::sight_maker(const Benchmark& opened) const {
  const SightKind kind = sight_for(opened);
  const PerceptionOptions& given = sight.given;
  const bool agent_looks = llm.sends_views || run.agent == AgentKind::kLandmark ||
                           landmark_source == LandmarkSource::kPictures;
  if ((kind == SightKind::kOracle || kind == SightKind::kDetections) &&
      ((!pictures.panoramas.empty() && !agent_looks) || !given.chat.url.empty() || given.verdict ||
       sight.preset || !given.weights.empty())) {
    throw Error(formatted("the {} uses no pictures and no models",
                          kind == SightKind::kOracle ? "oracle" : "detections sight"),
                "Name another --sight");
  }
  if (run.camera == CameraRig::kForward &&
      (kind == SightKind::kOracle || !pictures.panoramas.empty()))
    throw Error("the forward camera is for rendered streets or simulated detections",
                "Use --camera panorama");
  if (kind == SightKind::kOracle) return {};
  if (run.oracle.miss_rate > 0 || run.oracle.confusion_rate > 0)
    throw Error("--miss-rate and --confusion-rate are the oracle's", "Leave them out");
  return level_sights(opened, benchmark, pictures, sight.options());
}

void ReaderArguments::bind(Command& command) {
  command.choice("--traveller", traveller, "Whom the signs are read for");
  inputs.bind_catalogues(command);
  sight.bind_reader(command);
  sight.bind_verdict(command);
}

void ShieldArguments::bind_alone(Command& command) {
  command.choice("--shield", run.shield, "What happens on a conflict");
  command.choice("--traveller", traveller, "Whom the signs must bind");
  command.choice("--u-turns", u_turns, "Where the robot may turn round, besides at dead ends");
  command.number("--risk", risk, 0.01, 1,
                 "Refuse a move that is at least so likely to be forbidden (default the reader's)");
  bind_planners(command);
}

void EpisodeArguments::bind(Command& command) {
  command.number("--count", given.count, 1, 1e6, "How many episodes");
  command.number("--min-moves", min_moves, 1, kMaxRouteNodes - 1, "Shortest route (default 30)");
  command.number("--max-moves", max_moves, 1, kMaxRouteNodes - 1, "Longest route (default 45)");
  command.seed(given.seed);
}

EpisodeOptions EpisodeArguments::options() const {
  EpisodeOptions options = given;
  options.max_moves = max_moves.value_or(std::max(given.max_moves, min_moves.value_or(0)));
  options.min_moves = min_moves.value_or(std::min(given.min_moves, options.max_moves));
  return options;
}

void CategorySearch::bind(Command& command) {
  command.texts("WORD", words, "Words of a name, meaning or look, or a CityNav id");
  command.choice("--restricting", restricting, "Only signs that restrict this traveller");
}

std::vector<const Category*> CategorySearch::find(const Catalogue& catalogue) const {
  const std::string query = joined(words, " ");
  std::vector<const Category*> found = catalogue.search(query);
  std::erase_if(found, [&](const Category* category) {
    return restricting && !category->restricts(*restricting);
  });
  if (found.empty()) throw Error("no category matches " + excerpt(query), "Try fewer words");
  return found;
}

void bind_downloads(Command& command, FetchOptions& options) {
  command.path("--cache", options.cache, "Where downloads are kept; also $RULENAV_CACHE").rare();
  command.text("--base-url", options.base_url, "A mirror of GitHub's raw files").rare().variable =
      "RULENAV_BASE_URL";
}

Option& bind_samples(Command& command, std::size_t& samples) {
  return command
      .number("--samples", samples, 0, kHuge,
              "Estimate betweenness from N junctions, for large graphs; 0 is exact")
      .rare();
}

}  // namespace rulenav::app
