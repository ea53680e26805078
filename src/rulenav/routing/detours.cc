#include "rulenav/routing/detours.h"

namespace rulenav {

std::pair<double, double> TripReview::part_taken(const Trip& trip, std::size_t i) const {
  return {i == 0 ? trip.start.along : 0,
          i + 1 == trip.links.size() ? trip.goal.along : search_->lines().length(trip.links[i])};
}

std::vector<double> TripReview::metres_along(const Trip& trip) const {
  std::vector<double> metres{0};
  for (std::size_t i = 0; i < trip.links.size(); ++i) {
    const auto [first, last] = part_taken(trip, i);
    metres.push_back(metres.back() + last - first);
  }
  return metres;
}

std::vector<Vec2> TripReview::line_of(const Trip& trip) const {
  std::vector line{search_->lines().point_at(trip.start.link, trip.start.along)};
  for (std::size_t i = 0; i < trip.links.size(); ++i) {
    const auto [first, last] = part_taken(trip, i);
    search_->lines().append(line, trip.links[i], first, last);
  }
  return line;
}

std::vector<std::optional<BlockedMove>> TripReview::blocked_moves(const Trip& trip) const {
  const std::vector<LinkId>& links = trip.links;
  auto blocked = rulenav::blocked_moves(map_->graph, *rules_, links);
  for (const std::size_t i : {0UZ, links.size() - 1}) {
    const auto [first, last] = map_->barriers.equal_range(links[i]);
    const auto [from, to] = part_taken(trip, i);
    const auto is_passed = [&](double share) {
      const double along = share * search_->lines().length(links[i]);
      return along > from && (along < to || i + 1 < links.size());
    };
    const bool is_closure = blocked[i]
                                .transform([](const BlockedMove& move) {
                                  return move.rule != nullptr && !move.rule->is_turn();
                                })
                                .value_or(false);
    if (is_closure && first != last &&
        std::ranges::none_of(std::ranges::subrange(first, last) | std::views::values, is_passed))
      blocked[i].reset();
  }
  const auto is_through = [&](LinkId link) { return !search_->is_for_destination(link); };
  const auto first_through = std::ranges::find_if(links, is_through);
  const auto last_through = std::ranges::find_last_if(links, is_through).begin();
  for (auto link = first_through; link < last_through; ++link) {
    std::optional<BlockedMove>& move = blocked[link - links.begin()];
    if (!move && !is_through(*link)) move = {.link = *link};
  }
  return blocked;
}

std::vector<TripDetour> TripReview::detours(const Trip& legal, const Trip& direct) const {
  const auto blocked = blocked_moves(direct);
  const std::vector<double> direct_metres = metres_along(direct);
  const std::vector<double> legal_metres = metres_along(legal);
  const auto coming_to = [&](std::size_t i) {
    if (i == direct.links.size())
      return search_->lines().point_at(direct.goal.link, direct.goal.along);
    return search_->lines().point_at(direct.links[i], part_taken(direct, i).first);
  };
  // A detour lies between two links of which both ways take the same part.
  std::unordered_map<LinkId, std::size_t> places;
  for (std::size_t j = 0; j < legal.links.size(); ++j) places.try_emplace(legal.links[j], j);
  std::vector<TripDetour> detours;
  std::size_t first = 0;
  std::size_t first_legal = 0;
  for (std::size_t i = 0; i <= direct.links.size(); ++i) {
    std::size_t j = legal.links.size();
    if (i < direct.links.size()) {
      const auto place = places.find(direct.links[i]);
      if (place == places.end() || place->second < first_legal ||
          part_taken(legal, place->second) != part_taken(direct, i))
        continue;
      j = place->second;
    }
    TripDetour detour{
        coming_to(first), coming_to(i),
        legal_metres[j] - legal_metres[first_legal] - direct_metres[i] + direct_metres[first]};
    for (const auto& move : blocked | std::views::take(i + 1) | std::views::drop(first)) {
      if (move) detour.blocked.push_back(*move);
    }
    if (!detour.blocked.empty()) detours.push_back(std::move(detour));
    first = i + 1;
    first_legal = j + 1;
  }
  return detours;
}

}  // namespace rulenav
