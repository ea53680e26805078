#include "rulenav/benchmark/criticality.h"

#include <map>

#include "rulenav/streets/distances.h"

namespace rulenav {
namespace {

/// For each inner node of a route, how much longer the way becomes without it, or kUnreachable.
std::map<NodeId, Hops> growth_without(const Graph& graph, const Episode& episode) {
  const std::vector<NodeId>& route = episode.route;
  const Hops direct = distance_between(graph, episode.start(), episode.goal());
  const auto is_mid_street = [&](NodeId node) {
    return graph.neighbours(node).size() == 2 && node != episode.start() && node != episode.goal();
  };
  std::map<NodeId, Hops> growth;
  for (std::size_t i = 1; i + 1 < route.size(); ++i) {
    // A path that needs one of two adjacent street nodes needs the other too.
    if (is_mid_street(route[i - 1]) && is_mid_street(route[i])) {
      growth[route[i]] = growth.at(route[i - 1]);
    } else {
      const Hops without = distance_between(graph, episode.start(), episode.goal(), route[i]);
      growth[route[i]] = without == kUnreachable ? kUnreachable : without - direct;
    }
  }
  return growth;
}

template <class Term>
void add_scaled_term(std::vector<Criticality>& scores, const Term& term) {
  const auto [low, high] = std::ranges::minmax(scores | std::views::transform(term));
  // Equal terms may differ in their last bits, and scaling must not blow that up.
  if (high - low <= 1e-12 * std::abs(high)) return;
  for (Criticality& entry : scores) entry.score += (term(entry) - low) / (high - low) / 4;
}

}  // namespace

std::vector<Criticality> criticality(const Graph& graph, std::span<const Episode> episodes,
                                     const BetweennessOptions& options, const Progress& progress) {
  if (episodes.empty()) return {};
  std::vector<std::map<NodeId, Hops>> growths(episodes.size());
  parallel_for(episodes.size(),
               [&](std::size_t i) { growths[i] = growth_without(graph, episodes[i]); });

  struct Tally {
    std::size_t visits = 0;
    bool inner = false;
    int connected = 0;
    double growth = 0;
  };
  std::map<NodeId, Tally> tallies;
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    for (const NodeId node : episodes[i].route) ++tallies[node].visits;
    for (const auto& [node, growth] : growths[i]) {
      Tally& tally = tallies[node];
      tally.inner = true;
      if (growth == kUnreachable) continue;
      ++tally.connected;
      tally.growth += growth;
    }
  }

  const std::vector<double> central = betweenness(graph, options, progress);
  std::vector<Criticality> scores;
  for (const auto& [node, tally] : tallies) {
    double dependence = tally.inner ? std::numeric_limits<double>::infinity() : 0;
    if (tally.connected > 0) dependence = tally.growth / tally.connected;
    scores.push_back(
        {node, graph.neighbours(node).size(), central[node.index()], dependence, tally.visits});
  }

  constexpr double kCutsEveryRoute = 1e9;
  add_scaled_term(scores, [](const Criticality& c) { return static_cast<double>(c.degree); });
  add_scaled_term(scores, [](const Criticality& c) { return c.betweenness; });
  add_scaled_term(scores,
                  [](const Criticality& c) { return static_cast<double>(c.path_frequency); });
  add_scaled_term(scores, [](const Criticality& c) {
    return std::isinf(c.path_dependence) ? -kCutsEveryRoute : -c.path_dependence;
  });
  // Ties go by name, so that the order of the graph's rows makes no difference.
  std::ranges::sort(scores, {}, [&](const Criticality& c) {
    return std::pair(-std::llround(c.score * 1e12), std::string_view(graph.name(c.node)));
  });
  return scores;
}

std::string criticality_tsv(std::span<const Criticality> scores, const Graph& graph) {
  std::string text = "node\tdegree\tbetweenness\tpath_dependence\tpath_frequency\tscore\n";
  for (const Criticality& entry : scores) {
    text += formatted("{}\t{}\t{:.9f}\t{:.6f}\t{}\t{:.6f}\n", graph.name(entry.node), entry.degree,
                      entry.betweenness, entry.path_dependence, entry.path_frequency, entry.score);
  }
  return text;
}

}  // namespace rulenav
