#include "rulenav/rules/regulation.h"

#include "rulenav/rules/turns.h"

namespace rulenav {

Regulation Regulation::closure(const Graph& graph, LinkId link, std::string category) {
  return {std::move(category), Extent::kLink, graph.link(link).from, {link}};
}

Regulation Regulation::turn(const Graph& graph, LinkId approach, std::string category) {
  return {std::move(category), Extent::kTurn, graph.link(approach).to, {}, {approach}};
}

bool Regulation::restricts(const Category& its_category, Traveller traveller) const {
  if (action_codes.empty()) return its_category.restricts(traveller);
  return std::ranges::any_of(action_codes, [](int code) { return code != 0; });
}

Regulation Regulation::spelled_out(const Graph& graph, const Category& its_category) const {
  Regulation own = *this;
  if (extent == Extent::kTurn && links.empty()) {
    own.links = links_of(graph, node,
                         exits_outside(manoeuvres_after(graph, approach()), its_category.allows));
  }
  return own;
}

ExitSet exits_among(const Graph& graph, NodeId node, std::span<const LinkId> links) {
  ExitSet exits;
  for (const LinkId link : links) {
    if (graph.link(link).from == node) exits.set(graph.exit_index(link));
  }
  return exits;
}

std::vector<LinkId> links_of(const Graph& graph, NodeId node, ExitSet exits) {
  std::vector<LinkId> links;
  for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
    if (exits[exit]) links.push_back(graph.exit_link(node, exit));
  }
  return links;
}

}  // namespace rulenav
