#include "rulenav/siting/detail/map_regulations.h"

namespace rulenav::siting {
namespace {

/// Of its links. Those of a graph of photographs do not all match a map's street.
constexpr double kOneWayShare = 0.75;
/// A closure moves on by at most so many links to find room for its sign.
constexpr std::size_t kMostStepsOn = 2;

/// From the ways in by that arm to every way out.
Regulation every_turn(const Graph& graph, Approach approach) {
  const Intersections& all = graph.intersections();
  const Intersection& intersection = all[approach.intersection];
  Regulation turns{"no-turns", Extent::kTurn, intersection.nodes[0]};
  turns.within = intersection.nodes;
  for (const Arm& arm : intersection.arms) {
    for (const StreetId id : arm.streets) {
      const LinkId way_in = all[all[id].reverse].way_in();
      if (way_in && all[id].arm == approach.arm) turns.approaches.push_back(way_in);
      if (all[id].way_out()) turns.links.push_back(all[id].way_out());
    }
  }
  return turns;
}

}  // namespace

MapRegulations::MapRegulations(const Benchmark& benchmark, const Signage& signage,
                               std::span<const osm::Closure> closures,
                               std::span<const Regulation> real)
    : benchmark_(&benchmark),
      graph_(&benchmark.graph),
      signage_(&signage),
      closures_(closures),
      real_(real),
      map_(*graph_),
      level_(*graph_) {
  for (const Regulation& regulation : real) enforce(map_, *graph_, regulation);
  for (std::size_t i = 0; i < closures.size(); ++i) {
    if (closures[i]) enforce(map_, *graph_, Regulation::closure(*graph_, LinkId(i), ""));
  }
}

bool MapRegulations::try_to_add(const Regulation& regulation) {
  if (!signage_->can_be_signed(regulation)) return false;
  enforce(level_, *graph_, expressed.emplace_back(regulation));
  return true;
}

bool MapRegulations::can_be_reached(const Street& street) const {
  return std::ranges::any_of(graph_->links_into(street.nodes[0]),
                             [&](LinkId link) { return !is_closed(link); }) ||
         (street.from &&
          std::ranges::any_of(graph_->intersections()[street.from].nodes, [&](NodeId node) {
            return std::ranges::any_of(graph_->links_into(node), [&](LinkId link) {
              return !is_closed(link) && graph_->intersections().entering_by(link) != nullptr;
            });
          }));
}

bool MapRegulations::add_one_way(StreetId id) {
  const std::optional<Regulation> street = wrong_way_along(*graph_, id);
  if (!street || !benchmark_->catalogue.find(arrow_for({}, {}))->restricts(benchmark_->traveller))
    return false;
  const auto wrong = std::ranges::count_if(
      street->links, [&](LinkId link) { return closures_[link.index()].is_wrong_way(); });
  return static_cast<double>(wrong) >= kOneWayShare * static_cast<double>(street->links.size()) &&
         try_to_add(*street);
}

void MapRegulations::add_way_in(const Street& street, std::size_t first, std::size_t end) {
  const osm::Closure& closure = closures_[street.links[first].index()];
  Regulation rest{std::string(closure.sign), Extent::kLink, street.nodes[first]};
  rest.links.assign(street.links.begin() + first, street.links.begin() + end);
  const std::size_t nearest = std::clamp(first, street.mouth_step(), street.last);
  for (std::size_t step = nearest; step <= std::min(nearest + kMostStepsOn, street.last); ++step) {
    if (!street.links[step] ||
        !try_to_add(Regulation::closure(*graph_, street.links[step], rest.category)))
      continue;
    // No one can be beyond the sign of a street without access. In a one-way street one can.
    const std::size_t beyond = closure.is_wrong_way() ? std::clamp(step + 1, first, end) : end;
    rest.links.erase(rest.links.begin(), rest.links.begin() + (beyond - first));
    break;
  }
  if (!rest.links.empty()) unexpressed.push_back(std::move(rest));
}

void MapRegulations::add_roundabout(IntersectionId id) {
  const auto closed = [&](LinkId link) { return is_closed(link); };
  Regulation ring = wrong_way_round(*graph_, id, benchmark_->traffic_side);
  if (binds(*benchmark_->catalogue.find(kRoundaboutSign), benchmark_->traveller) &&
      std::ranges::all_of(ring.links, closed) && try_to_add(ring))
    return;
  ring.links.clear();
  for (const LinkId link : graph_->intersections()[id].ring)
    std::ranges::copy_if(std::array{link, graph_->reverse(link)}, std::back_inserter(ring.links),
                         closed);
  if (!ring.links.empty()) unexpressed.push_back(std::move(ring));
}

void MapRegulations::add_closures() {
  const Intersections& all = graph_->intersections();
  for (std::size_t i = 0; i < all.streets().size(); ++i) {
    const Street& street = all.streets()[i];
    if (add_one_way(StreetId(i))) continue;
    for (std::size_t first = 0, end = 0; first < street.links.size(); first = end + 1) {
      for (end = first; end < street.links.size() && is_closed(street.links[end]);) ++end;
      if (end > first && (first > 0 || can_be_reached(street))) add_way_in(street, first, end);
    }
  }
  for (std::size_t i = 0; i < all.all().size(); ++i) {
    if (all.all()[i].is_roundabout()) add_roundabout(IntersectionId(i));
  }
}

void MapRegulations::add_surveyed(const Regulation& reading) {
  if (!open_moves(*graph_, level_, reading).empty()) try_to_add(reading);
}

std::vector<Move> MapRegulations::still_to_ban(Approach approach) const {
  const Regulation turns = every_turn(*graph_, approach);
  const std::vector<Move> legal = open_moves(*graph_, map_, turns);
  std::vector<Move> moves = open_moves(*graph_, level_, turns);
  std::erase_if(moves, [&](Move move) {
    const Street& street = *graph_->intersections().leaving_by(move.link);
    const auto to_its_mouth = std::span(street.links).first(street.mouth_step() + 1);
    const Street& way_in = *graph_->intersections().entering_by(move.approach);
    const auto closed = [&](LinkId link) { return is_closed(link); };
    // A street that the map closes has been dealt with.
    return std::ranges::contains(legal, move) || std::ranges::any_of(to_its_mouth, closed) ||
           std::ranges::any_of(std::span(way_in.links).subspan(way_in.last), closed);
  });
  return moves;
}

void MapRegulations::add_turns_from(Approach approach) {
  std::vector<Move> wanted = still_to_ban(approach);
  if (wanted.empty()) return;
  Regulation turns = every_turn(*graph_, approach);
  const std::vector<Move> legal = open_moves(*graph_, map_, turns);
  std::vector<Regulation> bans;
  for (const Category& category : benchmark_->catalogue.categories()) {
    if (category.closes_link || is_one_way_arrow(category.name) ||
        !category.restricts(benchmark_->traveller))
      continue;
    std::optional<Regulation> ban = turn_ban(*graph_, approach, category);
    const auto is_banned = [&](Move move) { return std::ranges::contains(ban->links, move.link); };
    if (ban && std::ranges::none_of(legal, is_banned)) bans.push_back(*std::move(ban));
  }
  // Best, it bans the most; then its arms are plain to tell; then it says the least of others; then
  // it is drawn in the most countries.
  const auto misfit = [&](const Regulation& ban) {
    const Category& category = *benchmark_->catalogue.find(ban.category);
    return std::tuple(
        -std::ranges::count_if(
            wanted, [&](Move move) { return std::ranges::contains(ban.links, move.link); }),
        !is_beyond_doubt(*graph_, approach, category), ban.links.size(),
        -std::ranges::count_if(category.designs, &Design::in_levels));
  };
  while (!bans.empty()) {
    const auto best = std::ranges::min_element(bans, {}, misfit);
    if (std::get<0>(misfit(*best)) == 0) break;
    if (try_to_add(*best)) wanted = still_to_ban(approach);
    bans.erase(best);
  }
  for (const Move move : wanted) {
    turns.approaches = {move.approach};
    turns.links = {move.link};
    unexpressed.push_back(turns);
  }
}

void MapRegulations::add_turns() {
  const Intersections& all = graph_->intersections();
  for (std::size_t i = 0; i < all.all().size(); ++i) {
    for (std::size_t arm = 0; arm < all.all()[i].arms.size(); ++arm)
      add_turns_from({IntersectionId(i), arm});
  }
  // What is left are restrictions in mid-block, and those that span two intersections.
  for (const Regulation& ban : real_) {
    if (ban.extent != Extent::kTurn) continue;
    const auto is_inner = [&](LinkId link) { return all.is_inner(link); };
    const bool is_in_one =
        all.at(ban.node) &&
        (ban.after.empty() || (is_inner(ban.approach()) &&
                               std::ranges::all_of(ban.after | std::views::drop(1), is_inner)));
    if (is_in_one || is_closed(ban.approach()) || open_moves(*graph_, level_, ban).empty())
      continue;
    if (!ban.after.empty() || is_one_way_arrow(ban.category) || !try_to_add(ban))
      unexpressed.push_back(ban);
  }
}

}  // namespace rulenav::siting
