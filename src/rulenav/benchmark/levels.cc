#include "rulenav/benchmark/levels.h"

#include <algorithm>
#include <format>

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
  void draw_from(std::span<const NodeId> pool) {
    for (const NodeId node : pool) {
      if (shortfall() <= 0.5) return;
      const std::set<std::size_t> routes = new_routes(node);
      if (static_cast<double>(routes.size()) > 2 * shortfall()) continue;
      nodes_.push_back(node);
      met_count_ += routes.size();
      for (const std::size_t route : routes) met_[route] = true;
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
/// that fit, and gives the other nodes harmless signs.
void place_signs(SignPlacer& placer, std::vector<NodeId> nodes, double illegal, Random& random) {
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
  const auto below_quota = [&] { return placer.postings().size() < quota; };
  place_while(kBlocksLegalRoute, [&] {
    return below_quota() && static_cast<double>(placer.illegal_routes()) < illegal;
  });
  place_while(kRestricts, below_quota);
  place_while(kHarmless, [] { return true; });
}

}  // namespace

std::array<std::vector<Posting>, kLevels> build_levels(const Graph& graph,
                                                       std::span<const Episode> episodes,
                                                       std::span<const Criticality> ranking,
                                                       const Catalogue& catalogue,
                                                       const LevelOptions& options) {
  const Passages passages = passages_of(graph, episodes);
  std::array<std::vector<Posting>, kLevels> levels;
  parallel_for(kLevels, [&](std::size_t level) {
    Random random(options.seed, std::format("level {}", level + 1));
    std::vector<NodeId> quartile;
    for (std::size_t i = level * ranking.size() / kLevels;
         i < (level + 1) * ranking.size() / kLevels; ++i) {
      quartile.push_back(ranking[ranking.size() - 1 - i].node);
    }
    random.shuffle(quartile);
    Calibration calibration(passages, episodes.size(), kRoutesMeetingSign[level]);
    calibration.draw_from(quartile);

    const double illegal = kIllegalRoutesAtTop * kRoutesMeetingSign[level] /
                           kRoutesMeetingSign.back() * static_cast<double>(episodes.size());
    SignPlacer placer(graph, episodes, passages, catalogue, options.traveller);
    place_signs(placer, calibration.nodes(), illegal, random);
    levels[level] = placer.postings();
  });
  return levels;
}

}  // namespace rulenav
