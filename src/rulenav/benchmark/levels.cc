#include "rulenav/benchmark/levels.h"

#include "rulenav/benchmark/sign_placer.h"

namespace rulenav {
namespace {

/// Gathers nodes until the wanted number of routes pass one.
class Calibration {
 public:
  Calibration(const Passages& passages, std::size_t routes, double share)
      : passages_(&passages), met_(routes), wanted_(share * static_cast<double>(routes)) {}

  double shortfall() const { return wanted_ - static_cast<double>(met_count_); }
  const std::vector<NodeId>& nodes() const { return nodes_; }

  /// Takes nodes in order, but none that would leave the count further from its target.
  /// It leaves so many routes to `spare` for a later call.
  void draw_from(std::span<const NodeId> pool, double spare = 0) {
    for (const NodeId node : pool) {
      if (shortfall() - spare <= 0.5) return;
      const std::set<std::size_t> routes = new_routes(node);
      if (static_cast<double>(routes.size()) > 2 * (shortfall() - spare) ||
          (routes.empty() && std::ranges::contains(nodes_, node)))
        continue;
      nodes_.push_back(node);
      met_count_ += routes.size();
      for (const std::size_t route : routes) met_[route] = true;
    }
  }

  /// Takes further nodes, up to `count` in all, that bring no new route.
  void pad_from(std::span<const NodeId> pool, std::size_t count) {
    const std::set taken(nodes_.begin(), nodes_.end());
    for (const NodeId node : pool) {
      if (nodes_.size() < count && !taken.contains(node) && new_routes(node).empty())
        nodes_.push_back(node);
    }
  }

 private:
  std::set<std::size_t> new_routes(NodeId node) const {
    std::set<std::size_t> routes;
    for (const Passage& passage : passages_->at(node)) {
      if (!met_[passage.episode]) routes.insert(passage.episode);
    }
    return routes;
  }

  const Passages* passages_;
  std::vector<bool> met_;
  std::size_t met_count_ = 0;
  double wanted_;
  std::vector<NodeId> nodes_;
};

/// First blocks routes until `illegal` of them are, then fills the quota of restrictions with any
/// that fit, and gives the other nodes harmless signs. Returns how many restrict.
std::size_t place_signs(SignPlacer& placer, std::vector<NodeId> nodes, double illegal, Mix mix,
                        Random& random) {
  using enum SignPlacer::Kind;
  const auto quota =
      static_cast<std::size_t>(std::lround(kRestrictingSigns * static_cast<double>(nodes.size())));
  const auto place_while = [&](SignPlacer::Kind kind, const auto& wanted) {
    std::vector<NodeId> free;
    for (const NodeId node : nodes) {
      if (!wanted() || !placer.place(node, kind, random)) free.push_back(node);
    }
    nodes = std::move(free);
  };
  const auto below_quota = [&] { return placer.signs().size() < quota; };
  const auto too_few_illegal = [&] {
    return below_quota() && static_cast<double>(placer.illegal_routes()) < illegal;
  };
  if (mix == Mix::kJunctions) {
    // The margin is for the reference routes' own U-turns, which may be blocked too.
    placer.keep_blocked_turns_at(kLeastBlockedTurns + 0.1);
    place_while(kBlocksTurn, too_few_illegal);
  }
  if (mix == Mix::kEven) {
    place_while(kBlocksTurn, [&] {
      return 2 * placer.signs().size() < quota &&
             2 * static_cast<double>(placer.illegal_routes()) < illegal;
    });
    // Those in mid-block were drawn last.
    std::ranges::reverse(nodes);
  }
  place_while(kBlocksLegalRoute, too_few_illegal);
  place_while(kRestricts, below_quota);
  const std::size_t restricting = placer.signs().size();
  place_while(kHarmless, [] { return true; });
  return restricting;
}

std::span<const NodeId> quartile_of(std::span<const NodeId> nodes, std::size_t level) {
  const std::size_t first = level * nodes.size() / kLevels;
  return nodes.subspan(first, (level + 1) * nodes.size() / kLevels - first);
}

/// Draws one level at a time.
struct LevelDrawer {
  const Graph& graph;
  std::span<const Episode> episodes;
  const Catalogue& catalogue;
  LevelOptions options;
  Passages passages = passages_of(graph, episodes, options.signage != nullptr);

  bool has_turn(NodeId node) const {
    return std::ranges::any_of(passages.at(node), &Passage::turns);
  }

  struct Draw {
    std::vector<Sign> signs;
    double miss = 0;  ///< How far its shares lie outside their targets.
  };

  /// What a level's draws learn.
  struct Lessons {
    SignPlacer::Signable signable;
    std::set<NodeId> trapping;
  };

  /// False if there is nothing to learn.
  bool learn_of_traps(const Draw& drawn, Lessons& lessons) const {
    if (options.signage == nullptr) return false;
    const Rules rules(graph, drawn.signs, catalogue, options.traveller, options.u_turns);
    const Traps traps(graph, rules.mask());
    const std::size_t known = lessons.trapping.size();
    for (const Episode& episode : episodes) {
      if (const auto found = trapping_rules(graph, rules, traps, episode); !found.empty())
        lessons.trapping.insert(found.front()->regulation->node);
    }
    return lessons.trapping.size() > known;
  }

  Draw draw(std::size_t level, std::vector<NodeId> pool, bool padded, Lessons& lessons,
            Random& random) const {
    const auto routes = static_cast<double>(episodes.size());
    random.shuffle(pool);
    const bool at_junctions = options.mix == Mix::kJunctions;
    const auto turns_here = [&](NodeId node) { return has_turn(node); };
    Calibration calibration(passages, episodes.size(), kRoutesMeetingSign[level]);
    if (options.mix != Mix::kPaper) {
      const auto others = std::ranges::stable_partition(pool, turns_here);
      if (options.mix == Mix::kEven) {
        calibration.draw_from({pool.begin(), others.begin()}, calibration.shortfall() / 3);
        calibration.draw_from(others);
      }
    }
    calibration.draw_from(pool);
    if (at_junctions) {
      // A ban blocks only the few routes that make its turn, so it takes many.
      const auto count = static_cast<std::size_t>(std::ranges::count_if(pool, turns_here));
      calibration.pad_from(std::span(pool).first(count), SIZE_MAX);
    }
    // A multiple of five splits exactly into 60% and 40%. More signs can also block more routes.
    if (padded)
      calibration.pad_from(pool, 5 * (calibration.nodes().size() / 5 + 1 + random.below(3)));

    const double illegal =
        kIllegalRoutesAtTop * kRoutesMeetingSign[level] / kRoutesMeetingSign.back() * routes;
    SignPlacer placer(graph, episodes, passages, catalogue, options, lessons.signable);
    placer.keep_open(lessons.trapping);
    const auto restricting =
        static_cast<double>(place_signs(placer, calibration.nodes(), illegal, options.mix, random));

    const auto beyond_tolerance = [](double gap) {
      return std::max(0.0, std::abs(gap) - kShareTolerance);
    };
    const auto signs = static_cast<double>(std::max(1UZ, placer.signs().size()));
    // The share of routes that meet a sign defines a level, so it outweighs the others.
    double miss = 10 * beyond_tolerance(calibration.shortfall() / routes) +
                  beyond_tolerance(restricting / signs - kRestrictingSigns);
    if (level + 1 == kLevels)
      miss += std::max(0.0, illegal - static_cast<double>(placer.illegal_routes())) / routes;
    return {placer.signs(), miss};
  }

  /// One random draw meets the shares on a city. A small graph needs many, which are cheap there.
  std::vector<Sign> best_draw(std::size_t level, const std::vector<NodeId>& pool,
                              Random& random) const {
    constexpr std::size_t kWorkAllowed = 20'000;
    const std::size_t draws =
        std::min(options.max_draws, kWorkAllowed / (1 + pool.size() + episodes.size()));
    Lessons lessons;
    Draw best{.miss = std::numeric_limits<double>::infinity()};
    for (std::size_t i = 0; i < std::max(draws, 1UZ) && best.miss > 0;) {
      const Random before = random;
      Draw another = draw(level, pool, i % 2 == 1, lessons, random);
      if (another.miss < best.miss && learn_of_traps(another, lessons)) {
        random = before;
        continue;
      }
      if (another.miss < best.miss) best = std::move(another);
      ++i;
    }
    return best.signs;
  }
};

}  // namespace

std::array<std::vector<Sign>, kLevels> build_levels(const Graph& graph,
                                                    std::span<const Episode> episodes,
                                                    std::span<const Criticality> ranking,
                                                    const Catalogue& catalogue,
                                                    const LevelOptions& options) {
  const LevelDrawer drawer{graph, episodes, catalogue, options};
  const auto all = ranking | std::views::reverse | std::views::transform(&Criticality::node) |
                   std::ranges::to<std::vector>();
  // Junctions rank above nearly all other nodes, so the lower levels need a quartile of them too.
  std::vector<NodeId> junctions;
  if (options.mix != Mix::kPaper)
    std::ranges::copy_if(all, std::back_inserter(junctions),
                         [&](NodeId node) { return drawer.has_turn(node); });
  std::array<std::vector<Sign>, kLevels> levels;
  parallel_for(kLevels, [&](std::size_t level) {
    Random random(options.seed, formatted("level {}", level + 1));
    std::vector<NodeId> quartile(std::from_range, quartile_of(all, level));
    const std::set own(std::from_range, quartile);
    for (const NodeId node : quartile_of(junctions, level)) {
      if (!own.contains(node)) quartile.push_back(node);
    }
    levels[level] = drawer.best_draw(level, quartile, random);
  });
  return levels;
}

}  // namespace rulenav
