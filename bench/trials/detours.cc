// What `explore`'s network is trained on:
//   detours BENCH EPISODES SEED WEIGHTS|hindsight FILE
// It plays episodes with the oracle, and writes each guess that the planner wanted beside the
// truth.

#include <atomic>

#include "replay.h"
#include "rulenav/inference/transformer.h"
#include "rulenav/shield/detail/prospects.h"
#include "rulenav/shield/explore.h"
#include "token_rows.h"
#include "trials.h"

namespace rulenav::trials {
namespace {

using exploring::DetourTokens;
using exploring::Prospects;

constexpr int kMostMovesRound = 150;
/// A way that is longer, or that there is not, counts as about this long.
constexpr double kHopelessMoves = 90;
constexpr double kMetresAMove = 10;

/// Stands before `explore`, and follows it on the true graph.
class Hindsight final : public Planner {
 public:
  /// Without a network, the planner is told a distorted truth.
  Hindsight(const World& world, const Episode& episode, Closures closures,
            const Transformer* network, Random& random, TokenRows& rows)
      : graph_(&world.benchmark.graph),
        route_(episode.route),
        rules_(&world.rules().mask()),
        mask_(*rules_),
        closures_(closures),
        network_(network),
        random_(&random),
        rows_(&rows),
        node_(episode.start()),
        // Some are slow to hand back, so that it learns what comes after.
        planner_(explore_planner(closures, {.wrong_place = random.uniform(1500, 6000)},
                                 std::bind_front(&Hindsight::guess, this))) {}

  bool needs_streets() const override { return true; }
  DetourStep next() override { return planner_->next(); }

  void observe(const Situation& situation) override {
    if (situation.motion) node_ = graph_->exits(node_)[situation.motion->exit].to;
    const StreetMemory& streets = *situation.sighting.streets;
    auto& [node, links] = places_[streets.here().place];
    node = node_;
    links.resize(situation.exits.size());
    for (ExitIndex exit = 0; exit < links.size(); ++exit)
      links[streets.remembered_exit(exit)] = graph_->exit_link(node_, exit);
    planner_->observe(situation);
  }

  void begin(ExitIndex blocked) override {
    const LinkId link = graph_->exit_link(node_, blocked);
    const auto here = std::ranges::find(route_, node_);
    rest_ = {here == route_.end() ? here : here + 1, route_.end()};
    const bool to_a_junction = closures_ == Closures::kStreet && rules_->is_closed(*graph_, link);
    const auto is_the_target = [&](NodeId node) {
      return (!to_a_junction || graph_->exits(node).size() != 2) &&
             shortest_legal_path(*graph_, *rules_, {node_, {}, is_node(node), kMostMovesRound});
    };
    const auto target = std::ranges::find_if(rest_, is_the_target);
    target_ = target != rest_.end() ? *target : route_.back();
    metres_.clear();
    planner_->begin(blocked);
  }

 private:
  /// It does not come back by that link unless it must, since a robot would not know to.
  double metres_from(LinkId link) {
    const auto [known, is_new] = metres_.try_emplace(link);
    if (!is_new) return known->second;
    const NodeId beyond = graph_->link(link).to;
    const LegalQuery query{beyond, link, is_node(target_), kMostMovesRound};
    const ExitSet closed = rules_->signposted(beyond, {}, {});
    if (const LinkId back = graph_->reverse(link))
      mask_.forbid(beyond, {}, ExitSet().set(graph_->exit_index(back)));
    auto path = shortest_legal_path(*graph_, mask_, query);
    mask_.lift(beyond, {});
    mask_.forbid(beyond, {}, closed);
    // However hopeless two ways are, the one that starts nearer is the better.
    const double crow =
        (graph_->position(beyond) - graph_->position(target_)).length() / kMetresAMove;
    const double hopeless = std::min(kHopelessMoves + 2 * crow, 230.0);
    double moves = path ? std::min(1.0 + static_cast<double>(path->size()), hopeless) : hopeless;
    if (!path) path = shortest_legal_path(*graph_, *rules_, query);
    // A dead end wastes some moves more.
    if (path) moves = std::min(moves, 20.0 + static_cast<double>(path->size()));
    return known->second = kMetresAMove * moves;
  }

  Prospects guess(const DetourTokens& tokens) {
    Prospects truth;
    std::vector<float> labels{0};
    for (const PlaceIndex place : tokens.places) {
      const NodeId node = places_.at(place).first;
      const bool is_right = std::ranges::contains(rest_, node) ||
                            std::ranges::contains(graph_->neighbours(route_.back()), node);
      labels.push_back(is_right ? 1 : 0);
      truth.on_its_way.push_back(node == target_ ? random_->uniform(0.6, 1) : 0);
    }
    for (const auto& [place, exit] : tokens.exits) {
      const LinkId link = places_.at(place).second.at(exit.value());
      const bool is_closed = rules_->is_closed(*graph_, link);
      labels.push_back(is_closed ? 0 : static_cast<float>(metres_from(link) / 300));
      Random of_exit(place, "distortion");
      for (ExitIndex other = 0; other < exit.value(); ++other) of_exit.normal();
      truth.metres.push_back(300 * labels.back() * std::exp(0.4 * of_exit.normal()));
    }
    if (random_->chance(0.25)) {
      std::array features = tokens.features;
      const std::array counts{1UZ, tokens.places.size(), tokens.exits.size()};
      const bool mirrored = random_->chance(0.5);
      for (auto [kind, count, sided] : std::views::zip(features, counts, DetourTokens::kSided)) {
        for (std::size_t i = 0; mirrored && i < kind.size(); ++i)
          kind[i] *= i % (kind.size() / count) < sided ? -1 : 1;
      }
      if (!tokens.exits.empty()) rows_->add(features, counts, labels);
    }
    if (network_ == nullptr) return truth;
    return guess_prospects(tokens, network_);
  }

  const Graph* graph_;
  std::span<const NodeId> route_;
  const MoveMask* rules_;
  MoveMask mask_;
  Closures closures_;
  const Transformer* network_;
  Random* random_;
  TokenRows* rows_;
  NodeId node_;
  std::unique_ptr<Planner> planner_;
  std::map<PlaceIndex, std::pair<NodeId, std::vector<LinkId>>> places_;
  std::span<const NodeId> rest_;  ///< Of the route, after the conflict.
  NodeId target_;
  std::map<LinkId, double> metres_;
};

thread_local std::unique_ptr<Planner> next_planner;

}  // namespace

Json detours(Words words) {
  const World world(words[0]);
  const Benchmark& benchmark = world.benchmark;
  const std::uint64_t seed = std::stoul(words[2]);
  std::optional<Transformer> network;
  if (words[3] != "hindsight") network.emplace(read_bytes(words[3], kLargestWeights));
  const OwnPlanner planner{"explore", [] { return std::move(next_planner); }};
  const auto runner_in = [&](Conditions conditions) {
    return EpisodeRunner(benchmark, {.level = world.level,
                                     .sight = SightKind::kOracle,
                                     .seed = seed,
                                     .conditions = conditions,
                                     .planner = &planner});
  };
  const std::array runners{runner_in(Conditions::kReal), runner_in(Conditions::kIdeal)};
  std::vector<TokenRows> rows(std::stoul(words[1]));
  std::atomic<int> arrivals = 0;
  parallel_for(rows.size(), [&](std::size_t i) {
    Random random(benchmark.seed, formatted("detours {} {}", seed, i));
    const Episode& episode = random.pick(benchmark.episodes);
    const EpisodeRunner& runner = runners[random.chance(0.7) ? 0 : 1];
    Closures closures = runner.options().shield_options(benchmark.u_turns).closures;
    // A robot may be told either, whatever its city is like.
    if (random.chance(0.08))
      closures = closures == Closures::kLink ? Closures::kStreet : Closures::kLink;
    next_planner = std::make_unique<Hindsight>(world, episode, closures,
                                               network ? &*network : nullptr, random, rows[i]);
    arrivals += runner.play(episode).trace.path.back() == episode.route.back() ? 1 : 0;
  });
  TokenRows::write(rows, words[4]);
  return {{"arrivals", arrivals.load()}};
}

}  // namespace rulenav::trials
