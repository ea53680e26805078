#include "rulenav/siting/map_rules.h"

#include <set>

#include "rulenav/osm/regulations.h"
#include "rulenav/rules/open_moves.h"
#include "rulenav/rules/route.h"
#include "rulenav/rules/traps.h"
#include "rulenav/siting/detail/map_regulations.h"
#include "rulenav/siting/detail/survey.h"

namespace rulenav {
namespace {

constexpr std::string_view kNoSign = "no sign can express it";
constexpr std::string_view kTrap = "it would leave no way back";

bool is_one_way(const Regulation& regulation) { return regulation.extent == Extent::kStreet; }

/// The indices of the regulations that bar the shortest way back from each trap. A one-way street
/// that leads off the map is the usual cause, so other rules are kept if they can be.
std::set<std::size_t> barring_ways_back(const Benchmark& benchmark, std::vector<Regulation> all) {
  const Graph& graph = benchmark.graph;
  for (std::size_t i = 0; i < all.size(); ++i) all[i].id = static_cast<std::int64_t>(i);
  const auto compiled = [&] {
    return Rules(graph, all, benchmark.catalogue, benchmark.traveller, benchmark.u_turns);
  };
  const Rules rules = compiled();
  std::erase_if(all, is_one_way);
  const Rules others = compiled();
  all.clear();
  const Rules none = compiled();

  const Traps traps(graph, rules.mask());
  std::set<std::size_t> found;
  for (const auto& [link, trail] : traps.off_the_main_part()) {
    const NodeId start = graph.link(link).to;
    const IntersectionId here = graph.intersections().at(start);
    const auto is_back = [&](NodeId node) {
      return node != start && (!here || graph.intersections().at(node) != here) &&
             traps.is_in_main_part(node);
    };
    const LegalQuery query{.start = start, .arrival = link, .is_goal = is_back, .trail = trail};
    auto way = shortest_legal_path(graph, others.mask(), query);
    if (!way) way = shortest_legal_path(graph, none.mask(), query);
    for (const auto& move :
         blocked_moves(graph, rules, way.value_or(std::vector<LinkId>()), link, trail)) {
      if (move && move->rule != nullptr) found.insert(move->rule->regulation->id);
    }
  }
  return found;
}

void lift_traps(const Benchmark& benchmark, std::vector<Regulation>& regulations,
                MapAccount& account) {
  for (std::set<std::size_t> lifted;
       !(lifted = barring_ways_back(benchmark, regulations)).empty();) {
    std::vector<Regulation> kept;
    for (std::size_t i = 0; i < regulations.size(); ++i)
      (lifted.contains(i) ? account.listed : kept).push_back(std::move(regulations[i]));
    regulations = std::move(kept);
    account.reasons.resize(account.listed.size(), kTrap);
  }
}

/// Gives each surveyed sign the regulation that it stands for, unless the level does not bear it
/// out.
void add_surveyed(std::vector<Sign>& level, std::vector<Sign> surveyed, const Graph& graph,
                  const MoveMask& mask, MapAccount& account) {
  std::multimap<LinkId, std::shared_ptr<const Regulation>> by_link;
  for (const Sign& sign : level) {
    for (const LinkId link : sign.regulation->links) by_link.emplace(link, sign.regulation);
  }
  const auto standing_for = [&](const Regulation& reading) {
    std::shared_ptr<const Regulation> found;
    for (const LinkId link : reading.links) {
      const auto [id, step] = graph.intersections().step_of(link);
      const Street& street = graph.intersections()[id];
      for (const LinkId each :
           {link, street.links[std::max<std::size_t>(step, street.mouth_step())]}) {
        const auto [first, last] = by_link.equal_range(each);
        for (const auto& own : std::ranges::subrange(first, last) | std::views::values) {
          if (own->has_the_moves_of(reading)) return own;
          if (!own->approach() || own->approaches == reading.approaches) found = own;
        }
      }
    }
    return found;
  };
  for (Sign& sign : surveyed) {
    if (sign.regulation) {
      const Regulation& reading = *sign.regulation;
      if (!open_moves(graph, mask, reading).empty() ||
          !graph.intersections().step_of(reading.links[0]).street)
        continue;
      sign.regulation = standing_for(reading);
      if (!sign.regulation) continue;
      ++account.binding;
    }
    ++account.surveyed;
    level.push_back(std::move(sign));
  }
}

}  // namespace

MapAccount regulate_for_drivers(Benchmark& benchmark, std::span<const osm::Closure> closures,
                                std::span<const osm::SurveyedSign> survey) {
  MapAccount account;
  const std::optional<Signage> signage = signage_of(benchmark);
  if (!signage) return account;
  const Graph& graph = benchmark.graph;
  std::vector<Regulation> real;
  for (const Sign& sign : benchmark.levels.at(1))
    real.push_back(sign.regulation->spelled_out(graph, *benchmark.catalogue.find(sign.category)));

  siting::MapRegulations regulations(benchmark, *signage, closures, real);
  std::vector<Sign> surveyed =
      siting::read_survey(survey, benchmark, signage->plan(), regulations.map());
  regulations.add_closures();
  for (const Sign& sign : surveyed) {
    if (sign.regulation) regulations.add_surveyed(*sign.regulation);
  }
  regulations.add_turns();
  account.listed = std::move(regulations.unexpressed);
  account.reasons.resize(account.listed.size(), kNoSign);
  lift_traps(benchmark, regulations.expressed, account);

  benchmark.levels[1] = osm::fixed_signs(regulations.expressed, graph, benchmark.catalogue);
  const Rules rules = benchmark.rules(1);
  add_surveyed(benchmark.levels[1], std::move(surveyed), graph, rules.mask(), account);
  for (Regulation& each : real) {
    if (open_moves(graph, rules.mask(), each).empty()) continue;
    each.id = std::ssize(benchmark.unsigned_rules) + 1;
    benchmark.unsigned_rules.push_back(std::move(each));
  }
  return account;
}

std::string_view reason_for_leaving_out(const MapAccount& account, const Graph& graph,
                                        std::span<const LinkId> way) {
  const Intersections& all = graph.intersections();
  const NodeId via = graph.link(way.back()).from;
  // A map's way may begin or end between two junctions of one intersection.
  const auto is_along = [&](LinkId link, std::span<const LinkId> links) {
    const StreetId street = all.step_of(link).street;
    return !street || std::ranges::contains(links, street,
                                            [&](LinkId each) { return all.step_of(each).street; });
  };
  for (const auto& [ban, reason] : std::views::zip(account.listed, account.reasons)) {
    if (ban.extent == Extent::kTurn &&
        (ban.node == via || std::ranges::contains(ban.within, via)) &&
        is_along(way.front(), ban.after.empty() ? ban.approaches : ban.after) &&
        is_along(way.back(), ban.links))
      return reason;
  }
  return {};
}

Json listed_rules(const MapAccount& account, const Graph& graph) {
  Json all = Json::array();
  for (const auto& [regulation, reason] : std::views::zip(account.listed, account.reasons)) {
    all.push_back({{"extent", name_of(regulation.extent)},
                   {"node", graph.name(regulation.node)},
                   {"reason", reason}});
    for (const LinkId link : regulation.approaches)
      all.back()["from"].push_back(graph.name(graph.link(link).from));
    for (const LinkId link : regulation.links)
      all.back()["to"].push_back(graph.name(graph.link(link).to));
  }
  return all;
}

}  // namespace rulenav
