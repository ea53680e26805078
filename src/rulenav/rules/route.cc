#include "rulenav/rules/route.h"

namespace rulenav {
namespace {

const Rule* rule_against(const Graph& graph, const Rules& rules, LinkId arrival, const Trail& trail,
                         LinkId link) {
  for (const Rule& rule : rules.at(graph.link(link).from)) {
    if (rule.forbidden[graph.exit_index(link)] && rule.applies(arrival, trail)) return &rule;
  }
  return nullptr;
}

}  // namespace

double metres_along(const Graph& graph, std::span<const LinkId> links) {
  double metres = 0;
  for (const LinkId link : links)
    metres +=
        (graph.position(graph.link(link).to) - graph.position(graph.link(link).from)).length();
  return metres;
}

std::vector<std::optional<BlockedMove>> blocked_moves(const Graph& graph, const Rules& rules,
                                                      std::span<const LinkId> links, LinkId came_by,
                                                      Trail trail) {
  std::vector<std::optional<BlockedMove>> blocked(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    const LinkId arrival = i > 0 ? links[i - 1] : came_by;
    const ExitSet forbidden = rules.mask().forbidden(graph.link(links[i]).from, arrival, trail);
    if (forbidden[graph.exit_index(links[i])])
      blocked[i] = {arrival, links[i], rule_against(graph, rules, arrival, trail, links[i])};
    rules.mask().extend(trail, links[i]);
  }
  return blocked;
}

}  // namespace rulenav
