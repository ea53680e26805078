#include "rulenav/benchmark/osm_import.h"

#include "rulenav/benchmark/solvability.h"
#include "rulenav/osm/regulations.h"
#include "rulenav/sim/landmark_directions.h"

namespace rulenav::osm {
namespace {

class RoutePicker {
 public:
  using Suits = std::function<bool(const Episode&)>;

  RoutePicker(const Graph& graph, const RealRules& rules, Suits suits)
      : graph_(&graph), suits_(std::move(suits)), is_end_(graph.node_count()) {
    // A small map may have too few junctions.
    for (const bool junctions_only : {true, false}) {
      ends_.clear();
      for (const NodeId node : graph.node_ids()) {
        const auto open = [&](LinkId link) { return !rules.closures[link.index()]; };
        const auto open_back = [&](LinkId link) { return open(graph.reverse(link)); };
        const std::vector<LinkId> ways_in = graph.links_into(node);
        is_end_[node.index()] =
            (!junctions_only || graph.is_junction(node)) &&
            (std::ranges::any_of(ways_in, open) || std::ranges::any_of(ways_in, open_back));
        if (is_end_[node.index()]) ends_.push_back(node);
      }
      if (ends_.size() >= kFewestEnds) return;
    }
  }

  /// The first route that suits and is long enough, or else the longest. It may find none.
  std::vector<NodeId> pick(const EpisodeOptions& options, Random& random) const {
    constexpr int kTries = 100;
    std::vector<NodeId> best;
    for (int i = 0; i < kTries && !ends_.empty() && std::ssize(best) <= options.min_moves; ++i) {
      Episode trial{.route = random_route(*graph_, random.pick(ends_), options.max_moves, random)};
      while (!is_end_[trial.goal().index()]) trial.route.pop_back();
      if (trial.route.size() > std::max(best.size(), 1UZ) && suits_(trial)) {
        best = std::move(trial.route);
      }
    }
    return best;
  }

 private:
  static constexpr std::size_t kFewestEnds = 4;

  const Graph* graph_;
  Suits suits_;
  std::vector<bool> is_end_;
  std::vector<NodeId> ends_;
};

std::vector<Episode> episodes_on(const Import& import, const RoutePicker& picker,
                                 const EpisodeOptions& options) {
  const Graph& graph = import.benchmark.graph;
  const auto street_of = [&](LinkId link) { return import.street_names[link.index()]; };
  std::vector<Episode> episodes(options.count);
  parallel_for(episodes.size(), [&](std::size_t index) {
    Episode& episode = episodes[index];
    episode = {std::to_string(index + 1), true};
    Random random(options.seed, "episode " + episode.id);
    episode.route = picker.pick(options, random);
    if (episode.route.empty()) return;
    episode.start_heading = initial_heading(graph, episode, StartHeading::kRoute, options.seed);
    episode.instruction = describe_route(graph, episode.route, random, street_of);
  });
  const auto too_short = std::ranges::count_if(
      episodes, [&](const Episode& each) { return std::ssize(each.route) <= options.min_moves; });
  if (too_short > 0) {
    warn(
        formatted("For {} episodes no solvable route of {} moves was found. They are shorter, "
                  "or left out.",
                  too_short, options.min_moves));
  }
  std::erase_if(episodes, [](const Episode& each) { return each.route.empty(); });
  if (const LandmarkPlan plan(graph, import.benchmark.pois); plan.placed() > 0)
    describe_by_landmarks(episodes, plan, options.seed, street_of);
  return episodes;
}

}  // namespace

Import import_map(const Extract& extract, Traveller traveller, UTurns u_turns) {
  Network network = network_of(extract, traveller);
  RealRules rules = real_rules(extract, network, traveller);
  std::vector<std::string> names(network.graph.link_count());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = network.street_of(LinkId(i));
  Benchmark benchmark{.graph = std::move(network.graph),
                      .traveller = traveller,
                      .origin = std::string(kOsmOrigin),
                      .u_turns = u_turns,
                      .pois = extract.pois()};
  const Graph& graph = benchmark.graph;
  const Catalogue& catalogue = benchmark.catalogue;
  benchmark.levels[1] =
      fixed_signs(regulations_for(rules, graph, catalogue, traveller), graph, catalogue);
  return {std::move(benchmark), std::move(rules), std::move(names), extract.source()};
}

void add_episodes(Import& import, const EpisodeOptions& options,
                  std::span<const Regulation> avoided) {
  check_episode_options(options);
  Benchmark& benchmark = import.benchmark;
  const Graph& graph = benchmark.graph;
  const Catalogue& catalogue = benchmark.catalogue;
  const Traveller traveller = benchmark.traveller;
  const Rules real(graph, regulations_for(import.rules, graph, catalogue, traveller), catalogue,
                   traveller, benchmark.u_turns);
  const Rules level = benchmark.rules(1);
  const Rules listed(graph, avoided, catalogue, traveller);
  const Traps traps(graph, level.mask());
  const auto suits = [&](const Episode& episode) {
    if (!check_solvability(graph, real.mask(), episode).solvable) return false;
    return benchmark.siting == Siting::kFixed ||
           (traps.between(episode.start(), episode.goal()).empty() &&
            check_solvability(graph, listed.mask(), episode).blocked.empty() &&
            check_solvability(graph, level.mask(), episode).solvable);
  };
  benchmark.episodes = episodes_on(import, {graph, import.rules, suits}, options);
  if (benchmark.episodes.empty()) {
    import.source.fail(formatted("no route on it can be made legally by a {}", name_of(traveller)),
                       "Take a larger area, or another --traveller");
  }
}

}  // namespace rulenav::osm
