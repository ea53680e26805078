#include "rulenav/benchmark/osm_import.h"

#include "rulenav/benchmark/solvability.h"
#include "rulenav/osm/signs.h"
#include "rulenav/sim/landmark_directions.h"

namespace rulenav::osm {
namespace {

class RoutePicker {
 public:
  RoutePicker(const Graph& graph, const RealRules& rules, const MoveMask& mask)
      : graph_(&graph), mask_(&mask), is_end_(graph.node_count()) {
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

  /// The first solvable route that is long enough, or else the longest. It may find none.
  std::vector<NodeId> pick(const EpisodeOptions& options, Random& random) const {
    constexpr int kTries = 100;
    std::vector<NodeId> best;
    for (int i = 0; i < kTries && !ends_.empty() && std::ssize(best) <= options.min_moves; ++i) {
      Episode trial{.route = random_route(*graph_, random.pick(ends_), options.max_moves, random)};
      while (!is_end_[trial.goal().index()]) trial.route.pop_back();
      if (trial.route.size() > std::max(best.size(), 1UZ) &&
          check_solvability(*graph_, *mask_, trial).solvable) {
        best = std::move(trial.route);
      }
    }
    return best;
  }

 private:
  static constexpr std::size_t kFewestEnds = 4;

  const Graph* graph_;
  const MoveMask* mask_;
  std::vector<bool> is_end_;
  std::vector<NodeId> ends_;
};

std::vector<Episode> episodes_on(const Network& network, const RealRules& rules,
                                 const MoveMask& mask, const std::vector<Poi>& pois,
                                 const EpisodeOptions& options) {
  const Graph& graph = network.graph;
  const RoutePicker picker(graph, rules, mask);
  const auto street_of = [&](LinkId link) { return network.street_of(link); };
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
  if (const LandmarkPlan plan(graph, pois); plan.placed() > 0)
    describe_by_landmarks(episodes, plan, options.seed, street_of);
  return episodes;
}

}  // namespace

Import import_map(const Extract& extract, Traveller traveller, const EpisodeOptions& options,
                  UTurns u_turns) {
  check_episode_options(options);
  Network network = network_of(extract, traveller);
  RealRules rules = real_rules(extract, network, traveller);
  const Catalogue catalogue = Catalogue::built_in();
  std::vector<Posting> signs = signs_for(rules, network.graph, catalogue, traveller);
  std::vector<Poi> pois = extract.pois();
  std::vector<Episode> episodes =
      episodes_on(network, rules, Rules(network.graph, signs, catalogue, traveller, u_turns).mask(),
                  pois, options);
  if (episodes.empty()) {
    extract.source().fail(
        formatted("no route on it can be made legally by a {}", name_of(traveller)),
        "Take a larger area, or another --traveller");
  }
  return {{.graph = std::move(network.graph),
           .episodes = std::move(episodes),
           .catalogue = catalogue,
           .traveller = traveller,
           .levels = {{0, {}}, {1, std::move(signs)}},
           .origin = std::string(kOsmOrigin),
           .seed = options.seed,
           .u_turns = u_turns,
           .pois = std::move(pois)},
          std::move(rules)};
}

}  // namespace rulenav::osm
