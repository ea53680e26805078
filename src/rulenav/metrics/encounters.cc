#include "rulenav/metrics/encounters.h"

namespace rulenav {

RuleKind kind_of(const Regulation& regulation, const Catalogue& catalogue) {
  using enum Manoeuvre;
  if (regulation.extent == Extent::kLink) return RuleKind::kClosure;
  if (regulation.extent != Extent::kTurn || is_one_way_arrow(regulation.category))
    return RuleKind::kOneWay;
  const bool bans_no_more =
      catalogue.find(regulation.category)->allows.includes({kStraight, kLeft, kRight});
  return bans_no_more ? RuleKind::kUTurn : RuleKind::kTurn;
}

Encounters encounters_along(std::span<const NodeId> path, const Graph& graph, const Rules& rules,
                            const Catalogue& catalogue) {
  Encounters counts;
  std::map<const Regulation*, bool> before;  // Those of the last node, and whether each was broken.
  Trail trail;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const LinkId arrival = at > 0 ? graph.find_link(path[at - 1], path[at]) : LinkId();
    const LinkId move = at + 1 < path.size() ? graph.find_link(path[at], path[at + 1]) : LinkId();
    if (arrival) rules.mask().extend(trail, arrival);
    const ExitSet taken = move ? ExitSet().set(graph.exit_index(move)) : ExitSet();
    std::map<const Regulation*, bool> here;
    for (const Rule& rule : rules.at(path[at])) {
      if (rule.forbidden.none() || !rule.applies(arrival, trail)) continue;
      EncounterCount& count = counts[std::to_underlying(kind_of(*rule.regulation, catalogue))];
      const auto [earlier, is_new] = before.try_emplace(rule.regulation.get());
      const bool breaks = !earlier->second && (rule.forbidden & taken).any();
      count.met += is_new ? 1 : 0;
      count.broken += breaks ? 1 : 0;
      here[rule.regulation.get()] = earlier->second || breaks;
    }
    before = std::move(here);
    const ExitSet unsigned_bans = rules.mask().forbidden(path[at], arrival, trail) &
                                  ~rules.mask().signposted(path[at], arrival, trail);
    if ((unsigned_bans & taken).none()) continue;
    ++counts[std::to_underlying(RuleKind::kUTurn)].met;
    ++counts[std::to_underlying(RuleKind::kUTurn)].broken;
  }
  return counts;
}

Json to_json(const Encounters& encounters) {
  Json kinds = Json::object();
  for (const auto& [name, count] : std::views::zip(names_of(RuleKind{}), encounters)) {
    if (count.met > 0) kinds[name] = {{"broken", count.broken}, {"met", count.met}};
  }
  return kinds;
}

void add_encounters(const JsonValue& record, std::optional<Encounters>& sum) {
  const auto kinds = record.find("by_rule");
  if (!kinds) return;
  Encounters& counts = sum ? *sum : sum.emplace();
  for (const JsonValue& kind : kinds->members()) {
    auto& [broken, met] =
        counts[std::to_underlying(parse_named<RuleKind>(kind.key(), kind.source()))];
    broken += kind.at("broken").integer();
    met += kind.at("met").integer();
  }
}

}  // namespace rulenav
