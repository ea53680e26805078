#include "rulenav/benchmark/audit.h"

#include <set>

#include "rulenav/benchmark/fairness.h"
#include "rulenav/benchmark/knowability.h"
#include "rulenav/benchmark/solvability.h"
#include "rulenav/rules/turns.h"

namespace rulenav {
namespace {

double share(std::ptrdiff_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

bool is_misfit(const Benchmark& benchmark, const Regulation& regulation) {
  const Graph& graph = benchmark.graph;
  if (!regulation.action_codes.empty()) return false;
  if (regulation.extent != Extent::kTurn) {
    // A real street may well be a dead end that cannot be left.
    return benchmark.origin != kOsmOrigin &&
           exits_among(graph, regulation.node, regulation.links).count() >=
               graph.exits(regulation.node).size();
  }
  const Category& category = *benchmark.catalogue.find(regulation.category);
  const std::optional<Approach> arm = approach_by(graph, regulation.approach());
  return !category.fits(manoeuvres_after(graph, regulation.approach())) &&
         !(arm && category.fits(manoeuvres_from(graph, *arm)));
}

void audit_regulations(const Benchmark& benchmark, const StreetPlan& plan, const Rules& rules,
                       LevelAudit& audit) {
  const Knowability knowability(plan, rules, benchmark.catalogue, benchmark.traveller,
                                benchmark.episodes);
  std::ptrdiff_t restricting = 0;
  std::set<NodeId> unknowable;
  for (const SignedRegulation& each : regulations_of(rules.signs())) {
    const Regulation& regulation = *each.regulation;
    ++audit.regulations;
    if (regulation.restricts(*benchmark.catalogue.find(regulation.category), benchmark.traveller))
      ++restricting;
    if (is_misfit(benchmark, regulation)) ++audit.misfit_signs;
    unknowable.insert_range(knowability.uninformed_at(regulation, each.signs));
  }
  audit.restricting_signs = share(restricting, audit.regulations);
  for (const NodeId node : unknowable) audit.unknowable.push_back(benchmark.graph.name(node));
  for (const NodeId node : ambiguities(benchmark, plan, rules))
    audit.ambiguous.push_back(benchmark.graph.name(node));
}

LevelAudit audit_level(const Benchmark& benchmark, const StreetPlan& plan, int level) {
  const Rules rules = benchmark.rules(level);
  const std::vector<Episode>& episodes = benchmark.episodes;
  struct Finding {
    Solvability solvability;
    bool has_legal_path = true;
    bool is_trapped = false;
  };
  const Traps traps(benchmark.graph, rules.mask());
  std::vector<Finding> findings(episodes.size());
  parallel_for(episodes.size(), [&](std::size_t i) {
    Finding& finding = findings[i];
    finding.solvability = check_solvability(benchmark.graph, rules.mask(), episodes[i]);
    finding.is_trapped = !trapping_rules(benchmark.graph, rules, traps, episodes[i]).empty();
    finding.has_legal_path =
        finding.solvability.solvable ||
        shortest_legal_path(benchmark.graph, rules.mask(),
                            {episodes[i].start(), {}, is_node(episodes[i].goal())});
  });

  LevelAudit audit{level, rules.signs().size()};
  audit_regulations(benchmark, plan, rules, audit);
  const auto is_met = [](const Rule& rule) {
    return !rule.is_turn() || rule.node == rule.regulation->node;
  };
  const auto meets_sign = [&](const Episode& episode) {
    return std::ranges::any_of(
        episode.route, [&](NodeId node) { return std::ranges::any_of(rules.at(node), is_met); });
  };
  audit.routes_meeting_sign = share(std::ranges::count_if(episodes, meets_sign), episodes.size());

  std::ptrdiff_t illegal = 0;
  std::ptrdiff_t turns = 0;
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    const Solvability& solvability = findings[i].solvability;
    if (!solvability.blocked.empty()) ++illegal;
    audit.blocked_moves += solvability.blocked.size();
    turns += std::ranges::count_if(solvability.blocked, [&](std::size_t at) {
      return turns_at(benchmark.graph, episodes[i].route, at, benchmark.graph.has_roadways());
    });
    if (findings[i].is_trapped) ++audit.trapped;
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
          {"unknowable", audit.unknowable},
          {"ambiguous", audit.ambiguous.size()},
          {"ambiguous_at", audit.ambiguous},
          {"trapped", audit.trapped}};
}

}  // namespace rulenav
