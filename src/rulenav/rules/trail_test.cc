#include <algorithm>

#include "rulenav/core/random.h"
#include "rulenav/rules/move_mask.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

using Links = std::vector<LinkId>;

/// Whether a walk begins with the banned links, though it may go back and forth on the inner ones.
bool breaks(const Graph& graph, std::span<const LinkId> walk, const Links& links,
            std::size_t done = 0, bool goes_forwards = true) {
  if (walk.empty()) return false;
  const bool is_last = done + 1 == links.size();
  if (walk[0] == links[done] &&
      (is_last ? goes_forwards : breaks(graph, walk.subspan(1), links, done + 1)))
    return true;
  return done > 1 && walk[0] == graph.reverse(links[done - 1]) &&
         breaks(graph, walk.subspan(1), links, done - 1, false);
}

}  // namespace

TEST_CASE(
    "a legal path holds no banned sequence, even with shuttling, and no shorter walk avoids them "
    "all") {
  const int seed = GENERATE(range(0, 40));
  const Graph graph = sketch("A-B-C\n| | |\nD-E-F");
  Random random(seed, "trails");
  MoveMask mask(graph);
  std::vector<Links> banned(14);
  for (Links& links : banned) {
    links = {LinkId(random.below(graph.link_count()))};
    for (auto more = 1 + random.below(3); more > 0; --more) {
      const NodeId end = graph.link(links.back()).to;
      links.push_back(graph.exit_link(end, random.below(graph.exits(end).size())));
    }
    mask.forbid_after(graph, {links.begin(), links.end() - 1},
                      ExitSet().set(graph.exit_index(links.back())));
  }
  const auto is_legal = [&](const Links& walk) {
    for (const auto [links, first] :
         std::views::cartesian_product(banned, std::views::iota(0UZ, walk.size()))) {
      if (breaks(graph, std::span(walk).subspan(first), links)) return false;
    }
    return true;
  };

  constexpr int kLongest = 7;
  const NodeId start = node(graph, 'A');
  const NodeId goal = node(graph, 'F');
  std::optional<std::size_t> shortest;
  std::vector<Links> walks(1);
  for (std::size_t i = 0; i < walks.size() && !shortest; ++i) {
    const NodeId end = walks[i].empty() ? start : graph.link(walks[i].back()).to;
    if (end == goal) shortest = walks[i].size();
    for (ExitIndex exit = 0; exit < graph.exits(end).size() && walks[i].size() < kLongest; ++exit) {
      Links longer = walks[i];
      longer.push_back(graph.exit_link(end, exit));
      if (is_legal(longer)) walks.push_back(std::move(longer));
    }
  }
  const auto path = shortest_legal_path(graph, mask, {start, {}, is_node(goal), kLongest});
  CHECK(path.transform([](const Links& links) { return links.size(); }) == shortest);
  CHECK(is_legal(path.value_or(Links())));
}

}  // namespace rulenav::testing
