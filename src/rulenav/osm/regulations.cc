#include "rulenav/osm/regulations.h"
#include "rulenav/rules/turns.h"

namespace rulenav::osm {
namespace {

bool is_american(const Design& design) { return design.id.starts_with("us-"); }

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

std::vector<Regulation> regulations_for(const RealRules& rules, const Graph& graph,
                                        const Catalogue& catalogue, Traveller traveller) {
  std::vector<Regulation> regulations;
  std::unordered_map<NodeId, ExitSet> closed;
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const LinkId link(index);
    const Closure& closure = rules.closures[index];
    if (!closure || (!closure.is_wrong_way() && !is_way_in(rules, graph, link))) continue;
    regulations.push_back(Regulation::closure(graph, link, std::string(closure.sign)));
    closed[graph.link(link).from].set(graph.exit_index(link));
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
    Regulation& ban =
        regulations.emplace_back(Regulation::turn(graph, trail.back(), category.name));
    ban.after.assign(trail.begin(), trail.end() - 1);
    if (exits_outside(manoeuvres, category.allows) != exits)
      ban.links = links_of(graph, node, exits);
  }
  return regulations;
}

std::vector<Sign> fixed_signs(std::span<const Regulation> regulations, const Graph& graph,
                              const Catalogue& catalogue) {
  std::vector<Sign> signs;
  for (const Regulation& regulation : regulations) {
    const std::vector<Design>& designs = catalogue.find(regulation.category)->designs;
    const auto [lat, lng] = graph.nodes()[regulation.node].location;
    const bool north_american = lat > 24 && lng < -50;
    const auto local = std::ranges::find_if(designs, [&](const Design& design) {
      return design.in_levels && is_american(design) == north_american;
    });
    signs.push_back(
        fixed_sign(graph, regulation, local == designs.end() ? designs[0].id : local->id));
  }
  return signs;
}

}  // namespace rulenav::osm
