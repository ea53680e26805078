#include "rulenav/benchmark/audit.h"

#include <set>

#include "rulenav/benchmark/knowability.h"
#include "rulenav/benchmark/solvability.h"

namespace rulenav {
namespace {

double share(std::ptrdiff_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

bool is_misfit(const Benchmark& benchmark, const Posting& posting) {
  if (!posting.action_codes.empty()) return false;
  // A real street may well be a dead end that cannot be left.
  if (!posting.approach && benchmark.origin == kOsmOrigin) return false;
  if (!posting.approach)
    return posting.closes.count() >= benchmark.graph.exits(posting.node).size();
  return !benchmark.catalogue.find(posting.category)
              ->fits(manoeuvres_after(benchmark.graph, posting.approach));
}

void audit_regulations(const Benchmark& benchmark, const StreetPlan& plan, const Rules& rules,
                       LevelAudit& audit) {
  const Knowability knowability(plan, rules, benchmark.catalogue, benchmark.traveller,
                                benchmark.episodes);
  std::ptrdiff_t restricting = 0;
  std::set<NodeId> unknowable;
  for (const SignedRegulation& each : regulations_of(rules.signs())) {
    const Posting& scope = each.regulation->scope;
    ++audit.regulations;
    const Category& category = *benchmark.catalogue.find(scope.category);
    if (compile(benchmark.graph, scope, category, benchmark.traveller).restricts) ++restricting;
    if (is_misfit(benchmark, scope)) ++audit.misfit_signs;
    unknowable.insert_range(
        knowability.uninformed_at(*each.regulation, each.signs_among(rules.signs())));
  }
  audit.restricting_signs = share(restricting, audit.regulations);
  for (const NodeId node : unknowable) audit.unknowable.push_back(benchmark.graph.name(node));
}

LevelAudit audit_level(const Benchmark& benchmark, const StreetPlan& plan, int level) {
  const Rules rules = benchmark.rules(level);
  const std::vector<Episode>& episodes = benchmark.episodes;
  struct Finding {
    Solvability solvability;
    bool has_legal_path = true;
  };
  std::vector<Finding> findings(episodes.size());
  parallel_for(episodes.size(), [&](std::size_t i) {
    Finding& finding = findings[i];
    finding.solvability = check_solvability(benchmark.graph, rules.mask(), episodes[i]);
    finding.has_legal_path =
        finding.solvability.solvable ||
        shortest_legal_path(benchmark.graph, rules.mask(),
                            {episodes[i].start(), {}, is_node(episodes[i].goal())});
  });

  LevelAudit audit{level, rules.signs().size()};
  audit_regulations(benchmark, plan, rules, audit);
  const auto meets_sign = [&](const Episode& episode) {
    return std::ranges::any_of(episode.route, [&](NodeId node) { return !rules.at(node).empty(); });
  };
  audit.routes_meeting_sign = share(std::ranges::count_if(episodes, meets_sign), episodes.size());

  std::ptrdiff_t illegal = 0;
  std::ptrdiff_t turns = 0;
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    const Solvability& solvability = findings[i].solvability;
    if (solvability.blocked_moves > 0) ++illegal;
    audit.blocked_moves += solvability.blocked_moves;
    turns += solvability.blocked_turns;
    if (!solvability.solvable) audit.unsolvable.push_back(episodes[i].id);
    if (!findings[i].has_legal_path) ++audit.without_legal_path;
    audit.longest_way_back = std::max(audit.longest_way_back, solvability.longest_way_back);
  }
  audit.blocked_turns = share(turns, audit.blocked_moves);
  audit.illegal_routes = share(illegal, episodes.size());
  return audit;
}

}  // namespace

std::vector<LevelAudit> audit(const Benchmark& benchmark) {
  const StreetPlan plan(benchmark.graph);
  std::vector<LevelAudit> audits;
  for (const int level : std::views::keys(benchmark.levels)) {
    if (level > 0) audits.push_back(audit_level(benchmark, plan, level));
  }
  return audits;
}

std::vector<std::string> shortcomings(const LevelAudit& audit) {
  std::vector<std::string> found;
  if (audit.level < 1 || audit.level > kLevels) return found;
  const auto report = [&](std::string_view what, double actual, double wanted) {
    found.push_back(formatted("Level {}: {:.2f}% of {}, against a target of {:.4g}%.", audit.level,
                              100 * actual, what, 100 * wanted));
  };
  const double meeting = kRoutesMeetingSign[audit.level - 1];
  if (std::abs(audit.routes_meeting_sign - meeting) > kShareTolerance)
    report("routes meet a sign", audit.routes_meeting_sign, meeting);
  if (std::abs(audit.restricting_signs - kRestrictingSigns) > kShareTolerance)
    report("signs restrict a manoeuvre", audit.restricting_signs, kRestrictingSigns);
  if (audit.level == kLevels && audit.illegal_routes < kIllegalRoutesAtTop)
    report("reference routes are illegal", audit.illegal_routes, kIllegalRoutesAtTop);
  return found;
}

Json to_json(const LevelAudit& audit) {
  return {{"level", audit.level},
          {"signs", audit.signs},
          {"restricting_signs", audit.restricting_signs},
          {"misfit_signs", audit.misfit_signs},
          {"routes_meeting_sign", audit.routes_meeting_sign},
          {"illegal_routes", audit.illegal_routes},
          {"longest_way_back", audit.longest_way_back},
          {"unsolvable", audit.unsolvable},
          {"without_legal_path", audit.without_legal_path},
          {"regulations", audit.regulations},
          {"blocked_moves", audit.blocked_moves},
          {"blocked_turns", audit.blocked_turns},
          {"unknowable", audit.unknowable}};
}

}  // namespace rulenav
