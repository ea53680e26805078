#include "rulenav/mapping/detail/held_bans.h"

namespace rulenav::mapping {
namespace {

// In metres. They are the highway code's, with room for the odometry's error.
constexpr double kPartOfAJunction = 4.5;
constexpr double kJoinedJunctions = 22;

/// To the next junction by that exit, if one is known and near.
double metres_to_a_junction(const StreetMemory& streets, const Place& from, ExitIndex exit) {
  constexpr int kMostPlaces = 32;
  std::optional<Stance> next = from.beyond[exit];
  for (int passed = 0; next && passed < kMostPlaces; ++passed) {
    const Place& place = streets.place(next->place);
    if (place.is_junction()) return (place.position - from.position).length();
    if (place.exits.size() != 2 || !next->entry) break;
    next = place.beyond[1 - *next->entry];
  }
  return std::numeric_limits<double>::infinity();
}

bool is_in_an_intersection(const StreetMemory& streets, const Place& place) {
  if (place.exits.size() != 2) return place.is_junction();
  const double one = metres_to_a_junction(streets, place, 0);
  const double other = metres_to_a_junction(streets, place, 1);
  return std::min(one, other) <= kPartOfAJunction || one + other <= kJoinedJunctions;
}

}  // namespace

void HeldBans::arrive(const StreetMemory& streets) {
  latest_.merge(held_);
  held_ = std::exchange(latest_, {});
  const Place& here = streets.place(streets.here().place);
  if (!is_in_an_intersection(streets, here)) held_.clear();
  std::erase_if(held_, [&](const auto& ban) {
    return (streets.place(ban.first.place).position - here.position).length() > kJoinedJunctions;
  });
}

MoveRisk HeldBans::against(Stance exit) const {
  const auto held = held_.find(exit);
  if (held == held_.end()) return {};
  return {held->second.chance - held->second.closed, 0, held->second.cause};
}

}  // namespace rulenav::mapping
