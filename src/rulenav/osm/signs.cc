#include "rulenav/osm/signs.h"

namespace rulenav::osm {
namespace {

bool is_american(const Design& design) { return design.id.starts_with("us-"); }

Posting sign_at(const Graph& graph, NodeId node, const Category& category, Heading ahead) {
  const auto [lat, lng] = graph.nodes()[node].location;
  const bool north_american = lat > 24 && lng < -50;
  const auto local = std::ranges::find_if(category.designs, [&](const Design& design) {
    return design.in_levels && is_american(design) == north_american;
  });
  Posting posting{category.name,
                  local == category.designs.end() ? category.designs[0].id : local->id, node};
  stand_by_road(posting, graph, ahead);
  return posting;
}

bool is_way_in(const RealRules& rules, const Graph& graph, LinkId link) {
  return std::ranges::any_of(graph.links_into(graph.link(link).from), [&](LinkId arrival) {
    const Closure& closure = rules.closures[arrival.index()];
    return !closure || (closure.is_wrong_way() && !closure.is_local_street);
  });
}

/// Best, it forbids no less than it should; then no more; then it is drawn in the most countries.
/// What it says of an exit that is closed anyway matters least.
const Category& fittest(const Catalogue& catalogue, Traveller traveller,
                        std::span<const Manoeuvre> exits, ExitSet wanted, ExitSet closed) {
  const auto misfit = [&](const Category& category) {
    const ExitSet said = exits_outside(exits, category.allows);
    return std::tuple(category.closes_link || !category.restricts(traveller),
                      (wanted & ~said & ~closed).count(), (said & ~wanted & ~closed).count(),
                      !category.fits(exits), (said ^ wanted).count(),
                      -std::ranges::count_if(category.designs, &Design::in_levels));
  };
  return *std::ranges::min_element(catalogue.categories(), {}, misfit);
}

}  // namespace

std::vector<Posting> signs_for(const RealRules& rules, const Graph& graph,
                               const Catalogue& catalogue, Traveller traveller) {
  std::vector<Posting> signs;
  std::unordered_map<NodeId, ExitSet> closed;
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const LinkId link(index);
    const Closure& closure = rules.closures[index];
    if (!closure || (!closure.is_wrong_way() && !is_way_in(rules, graph, link))) continue;
    const auto& [from, to, heading] = graph.link(link);
    signs.push_back(sign_at(graph, from, *catalogue.find(closure.sign), heading));
    closed[from] |= signs.back().closes.set(graph.exit_index(link));
  }

  std::map<Sequence, ExitSet> bans;
  for (const RealRules::Restriction& restriction : rules.restrictions) {
    for (const Sequence& links : restriction.sequences)
      bans[{links.begin(), links.end() - 1}].set(graph.exit_index(links.back()));
  }
  for (const auto& [trail, exits] : bans) {
    const auto& [from, node, heading] = graph.link(trail.back());
    const std::vector<Manoeuvre> manoeuvres = manoeuvres_after(graph, trail.back());
    const Category& category = fittest(catalogue, traveller, manoeuvres, exits, closed[node]);
    Posting sign = sign_at(graph, node, category, heading);
    sign.approach = trail.back();
    sign.after.assign(trail.begin(), trail.end() - 1);
    if (exits_outside(manoeuvres, category.allows) != exits) sign.bans = exits;
    signs.push_back(std::move(sign));
  }
  return signs;
}

}  // namespace rulenav::osm
