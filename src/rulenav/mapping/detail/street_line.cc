#include "rulenav/mapping/detail/street_line.h"

namespace rulenav::mapping {

StreetLine line_along(Vec2 start, Vec2 direction, Vec2 point) {
  const double along = dot(point - start, direction);
  return {direction, along, dot(point - start, right_of(direction)), std::abs(along)};
}

StreetLine line_from(const StreetMemory& memory, StreetMemory::PlaceIndex place, ExitIndex exit,
                     Vec2 point) {
  constexpr double kFarthest = 55;
  constexpr double kAstray = 1.8;
  constexpr int kMostLinks = 64;
  StreetLine nearest;
  double least = std::numeric_limits<double>::infinity();
  std::optional<double> first_link;
  double travelled = 0;
  for (int links = 0;; ++links) {
    const Place& start = memory.place(place);
    const auto& next = memory.beyond(place, exit);
    const Vec2 link = next ? memory.place(next->place).position - start.position : Vec2();
    const double length = link.length();
    // An exit's direction is the surer, unless the street then went another way.
    Vec2 direction = unit_vector(start.exits[exit]);
    if (std::abs(cross(direction, link)) > kAstray) direction = (1 / length) * link;
    StreetLine line = line_along(start.position, direction, point);
    if (links == 0 && next) first_link = length;
    const bool is_last = !next || !next->entry || memory.place(next->place).exits.size() != 2 ||
                         travelled > kFarthest || links == kMostLinks;
    const double before = std::max(-line.along, 0.0);
    const double beyond = std::max(line.along - length, 0.0);
    const double distance = std::hypot(line.aside, links == 0 ? 0 : before, is_last ? 0 : beyond);
    if (distance < least && (links == 0 || nearest.along > 0)) {
      least = distance;
      line.guessed = before + beyond;
      line.along += travelled;
      nearest = line;
    }
    travelled += length;
    if (is_last) {
      if (next && memory.place(next->place).exits.size() > 2) nearest.to_junction = travelled;
      nearest.first_link = first_link;
      return nearest;
    }
    place = next.value().place;
    exit = 1 - next.value().entry.value();
  }
}

std::optional<ExitIndex> straight_on(const Place& place, ExitIndex entry) {
  constexpr double kWidestStraightOn = 45;
  if (place.exits.size() == 2) return 1 - entry;
  const Heading ahead = place.exits[entry].opposite();
  const ExitIndex exit = place.exit_nearest(ahead);
  if (angle_between(place.exits[exit], ahead) > kWidestStraightOn) return std::nullopt;
  return exit;
}

}  // namespace rulenav::mapping
