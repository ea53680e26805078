#include "rulenav/sensors/oracle.h"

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
    const Posting& posting = rule.posting;
    if (posting.approach && posting.approach != viewpoint.arrival) continue;
    if (!posting.after.empty()) {
      Trail trail;
      for (const LinkId link : viewpoint.earlier) rules_->mask().extend(trail, link);
      rules_->mask().extend(trail, viewpoint.arrival);
      if (!has_come_by(trail, posting.after, viewpoint.arrival)) continue;
    }
    if (random.chance(options_.miss_rate)) continue;
    SeenSign sign{posting.category};
    if (random.chance(options_.confusion_rate)) {
      sign = misread(posting, random);
    } else if (!posting.approach) {
      sign.closes = rule.forbidden;
    } else if (posting.bans.any()) {
      sign.bans = rule.forbidden;
    } else if (rule.restricts) {
      sign.allowed = catalogue_->find(posting.category)->allows;
    }
    sighting.signs.push_back(std::move(sign));
  }
  return sighting;
}

SeenSign OracleSight::misread(const Posting& posting, Random& random) const {
  std::vector<const Category*> others = restrictions_;
  std::erase(others, catalogue_->find(posting.category));
  if (others.empty()) return {"unknown"};
  const Category& category = *random.pick(others);
  if (!category.closes_link) return {category.name, category.allows};
  // Taken for a closure, a sign closes the exit that it stands beside.
  const ExitSet beside =
      posting.approach ? exits_outside(manoeuvres_after(*graph_, posting.approach), category.allows)
                       : posting.closes;
  return {category.name, ManoeuvreSet::all(), beside};
}

}  // namespace rulenav
