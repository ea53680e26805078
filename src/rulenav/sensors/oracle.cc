#include "rulenav/sensors/oracle.h"
#include "rulenav/rules/turns.h"

namespace rulenav {

OracleSight::OracleSight(const Graph& graph, const Rules& rules, const Catalogue& catalogue,
                         Traveller traveller, const OracleOptions& options)
    : graph_(&graph), rules_(&rules), catalogue_(&catalogue), options_(options) {
  for (const Category& category : catalogue.categories()) {
    if (category.restricts(traveller)) restrictions_.push_back(&category);
  }
}

Sighting OracleSight::look(const Viewpoint& viewpoint, Random& random) const {
  Sighting sighting;
  for (const Rule& rule : rules_->at(viewpoint.node)) {
    const Regulation& regulation = *rule.regulation;
    const bool across = !regulation.within.empty();
    Trail trail;
    if (across || !regulation.after.empty()) {
      for (const LinkId link : viewpoint.earlier) rules_->mask().extend(trail, link);
      rules_->mask().extend(trail, viewpoint.arrival);
    }
    if (!rule.applies(viewpoint.arrival, trail) || random.chance(options_.miss_rate)) continue;
    SeenSign sign{regulation.category};
    if (random.chance(options_.confusion_rate)) {
      sign = misread(rule, viewpoint.arrival, random);
    } else if (!rule.is_turn()) {
      sign.closes = rule.forbidden;
    } else if (!regulation.links.empty()) {
      sign.bans = rule.forbidden;
      sign.across = across;
    } else if (rule.restricts) {
      sign.allowed = catalogue_->find(regulation.category)->allows;
    }
    sighting.signs.push_back(std::move(sign));
  }
  return sighting;
}

SeenSign OracleSight::misread(const Rule& rule, LinkId arrival, Random& random) const {
  std::vector<const Category*> others = restrictions_;
  std::erase(others, catalogue_->find(rule.regulation->category));
  if (others.empty()) return {"unknown"};
  const Category& category = *random.pick(others);
  if (!category.closes_link) return {category.name, category.allows};
  // Taken for a closure, a sign closes the exit that it stands beside.
  const ExitSet beside = rule.is_turn()
                             ? exits_outside(manoeuvres_after(*graph_, arrival), category.allows)
                             : exits_among(*graph_, rule.node, rule.regulation->links);
  return {category.name, ManoeuvreSet::all(), beside};
}

}  // namespace rulenav
