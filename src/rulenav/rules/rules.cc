#include "rulenav/rules/rules.h"

namespace rulenav {

bool Rule::applies(LinkId arrival, const Trail& trail) const {
  if (!is_turn()) return true;
  if (!regulation->within.empty())
    return std::ranges::contains(regulation->approaches, trail.entry);
  return regulation->approach() == arrival &&
         (regulation->after.empty() || has_come_by(trail, regulation->after, arrival));
}

void enforce(MoveMask& mask, const Graph& graph, const Regulation& regulation) {
  for (const LinkId link : regulation.links) {
    const ExitSet exit = ExitSet().set(graph.exit_index(link));
    if (!regulation.within.empty()) {
      for (const LinkId entry : regulation.approaches)
        mask.forbid_across(graph, entry, regulation.within, link);
    } else if (regulation.after.empty()) {
      mask.forbid(graph.link(link).from, regulation.approach(), exit);
    } else {
      std::vector<LinkId> run = regulation.after;
      run.push_back(regulation.approach());
      mask.forbid_after(graph, run, exit);
    }
  }
}

Rules::Rules(const Graph& graph, std::span<const Sign> signs, const Catalogue& catalogue,
             Traveller traveller, UTurns u_turns)
    : signs_(signs.begin(), signs.end()), mask_(graph), u_turns_(u_turns) {
  mask_.limit_u_turns(graph, u_turns);
  std::ranges::stable_sort(signs_, {}, &Sign::node);
  for (const SignedRegulation& each : regulations_of(signs_))
    add(graph, each.regulation, catalogue, traveller);
  std::ranges::stable_sort(rules_, {}, &Rule::node);
}

Rules::Rules(const Graph& graph, std::span<const Regulation> regulations,
             const Catalogue& catalogue, Traveller traveller, UTurns u_turns)
    : mask_(graph), u_turns_(u_turns) {
  mask_.limit_u_turns(graph, u_turns);
  for (const Regulation& each : regulations)
    add(graph, std::make_shared<Regulation>(each), catalogue, traveller);
  std::ranges::stable_sort(rules_, {}, &Rule::node);
}

void Rules::add(const Graph& graph, const std::shared_ptr<const Regulation>& regulation,
                const Catalogue& catalogue, Traveller traveller) {
  const Category* category = catalogue.find(regulation->category);
  if (category == nullptr)
    throw Error("unknown category " + excerpt(regulation->category), "Add it to the catalogue");
  const bool restricts = regulation->restricts(*category, traveller);
  const Regulation whole = regulation->spelled_out(graph, *category);
  if (restricts) enforce(mask_, graph, whole);
  std::map<NodeId, ExitSet> exits{{whole.node, {}}};
  for (const LinkId link : whole.links)
    exits[graph.link(link).from].set(graph.exit_index(link), restricts);
  for (const auto& [node, forbidden] : exits)
    rules_.push_back({regulation, node, restricts, forbidden});
}

std::span<const Rule> Rules::at(NodeId node) const {
  return std::ranges::equal_range(rules_, node, {}, &Rule::node);
}

bool Rules::restricts_at(NodeId node) const {
  return std::ranges::any_of(at(node), &Rule::restricts);
}

}  // namespace rulenav
