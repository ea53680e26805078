#include "rulenav/rules/rules.h"

namespace rulenav {
namespace {

NodeId node_of(const Rule& rule) { return rule.posting.node; }

}  // namespace

Rule compile(const Graph& graph, Posting posting, const Category& category, Traveller traveller) {
  const bool restricts =
      posting.action_codes.empty()
          ? category.restricts(traveller)
          : std::ranges::any_of(posting.action_codes, [](int code) { return code != 0; });
  ExitSet forbidden;
  if (restricts && posting.bans.any()) {
    forbidden = posting.bans;
  } else if (restricts) {
    forbidden = posting.approach
                    ? exits_outside(manoeuvres_after(graph, posting.approach), category.allows)
                    : posting.closes;
  }
  return {std::move(posting), restricts, forbidden};
}

Rules::Rules(const Graph& graph, std::span<const Posting> postings, const Catalogue& catalogue,
             Traveller traveller, UTurns u_turns)
    : signs_(postings.begin(), postings.end()), mask_(graph), u_turns_(u_turns) {
  mask_.limit_u_turns(graph, u_turns);
  std::ranges::stable_sort(signs_, {}, &Posting::node);
  for (const SignedRegulation& each : regulations_of(signs_)) {
    const std::string& name = each.regulation->scope.category;
    const Category* category = catalogue.find(name);
    if (category == nullptr)
      throw Error("unknown category " + excerpt(name), "Add it to the catalogue");
    for (const Posting& scope : each.regulation->scopes(graph)) {
      rules_.push_back(compile(graph, scope, *category, traveller));
      if (scope.after.empty()) {
        mask_.forbid(scope.node, scope.approach, rules_.back().forbidden);
      } else {
        std::vector<LinkId> links = scope.after;
        links.push_back(scope.approach);
        mask_.forbid_after(graph, links, rules_.back().forbidden);
      }
    }
  }
  std::ranges::stable_sort(rules_, {}, node_of);
}

std::span<const Rule> Rules::at(NodeId node) const {
  return std::ranges::equal_range(rules_, node, {}, node_of);
}

bool Rules::restricts_at(NodeId node) const {
  return std::ranges::any_of(at(node), &Rule::restricts);
}

}  // namespace rulenav
