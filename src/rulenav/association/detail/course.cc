#include "rulenav/association/detail/course.h"

#include <limits>

namespace rulenav::association {
namespace {

// Metres for which a course is followed. A one-way street's arrows may be a long block away.
constexpr double kFarthestOnAStreet = 450;
constexpr double kLongestGuess = 60;
constexpr double kFarthestOnApproach = 60;
constexpr std::size_t kMostLegs = 1000;
/// A robot that turns back within so many metres has not left its intersection.
constexpr double kShortExcursion = 6;

}  // namespace

Course::Course(std::span<const Place> places, PlaceIndex place) : places_(places) {
  if (places[place].is_junction()) junctions_.push_back(0);
}

bool Course::extend(End& end) {
  // A place's position errs by some decimetres, so an exit's direction is the surer, unless the
  // street then went another way by so many metres.
  constexpr double kAstray = 1.8;
  const Place& start = places_[end.place];
  const auto next = end.exit ? start.beyond[*end.exit] : std::nullopt;
  if (end.exit) {
    end.outwards = unit_vector(start.exits[*end.exit]);
    exits_.push_back({end.place, end.exit});
  }
  if (!next) {
    legs_.push_back({start.position, end.outwards, end.metres, kLongestGuess, end.way, false});
    return false;
  }
  const Place& there = places_[next->place];
  const Vec2 link = there.position - start.position;
  if (std::abs(cross(end.outwards, link)) > kAstray) end.outwards = (1 / link.length()) * link;
  legs_.push_back({start.position, end.outwards, end.metres, link.length(), end.way, true});
  exits_.push_back(*next);
  end.metres += link.length();
  end.place = next->place;
  end.exit = next->entry ? there.straight_on(*next->entry) : std::nullopt;
  if (there.is_junction()) junctions_.push_back(end.way * end.metres);
  return true;
}

void Course::follow(End end, double metres) {
  const PlaceIndex start = end.place;
  while (end.metres < metres && legs_.size() < kMostLegs && extend(end) && end.place != start) {
  }
}

Course Course::of_exit(std::span<const Place> places, PlaceIndex place, ExitIndex exit) {
  Course course(places, place);
  const Vec2 ahead = unit_vector(places[place].exits[exit]);
  course.follow({place, exit, ahead, 1}, kFarthestOnAStreet);
  course.follow({place, places[place].straight_on(exit), -1 * ahead, -1}, kFarthestOnAStreet);
  return course;
}

Course Course::of_approach(std::span<const Place> places, const Stay& stay) {
  const auto [place, entry] = stay.stance;
  const auto metres_between = [&](PlaceIndex a, PlaceIndex b) {
    return (places[a].position - places[b].position).length();
  };
  std::vector trail{place};
  for (const PlaceIndex earlier : stay.came_by) {
    if (trail.size() < 2 || earlier != trail.end()[-2]) {
      trail.push_back(earlier);
    } else if (metres_between(earlier, trail.back()) < kShortExcursion) {
      trail.pop_back();
    } else {
      break;
    }
  }

  Course course(places, place);
  const Vec2 ahead = unit_vector(stay.approach.value());
  End behind{place, entry, -1 * ahead, -1};
  for (const PlaceIndex earlier : std::span(trail).subspan(1)) {
    const auto& beyond = places[behind.place].beyond;
    const auto link = std::ranges::find_if(
        beyond, [&](const std::optional<Stance>& next) { return next && next->place == earlier; });
    if (link == beyond.end()) break;
    behind.exit = link - beyond.begin();
    course.extend(behind);
  }
  course.follow(behind, kFarthestOnApproach);
  course.follow({place, entry ? places[place].straight_on(*entry) : std::nullopt, ahead, 1},
                kFarthestOnApproach);
  return course;
}

Course::Station Course::station_of(Vec2 point) const {
  Station nearest;
  double least = std::numeric_limits<double>::infinity();
  for (const Leg& leg : legs_) {
    const Vec2 offset = point - leg.start;
    const double ahead = dot(offset, leg.outwards);
    const double on_it = std::clamp(ahead, 0.0, leg.length);
    const double guessed = leg.known ? 0 : on_it;
    // Where the course comes round again, the part that is nearer and surer has the point.
    const double distance =
        (offset - on_it * leg.outwards).length() + 0.02 * leg.from + 0.1 * guessed;
    if (distance >= least) continue;
    least = distance;
    const Vec2 direction = leg.way * leg.outwards;
    nearest = {leg.way * (leg.from + ahead), dot(offset, right_of(direction)), direction,
               guessed + std::abs(ahead - on_it)};
  }
  return nearest;
}

int Course::junctions_before(double along) const {
  return static_cast<int>(std::ranges::count_if(
      junctions_, [&](double at) { return at * along > 0 && std::abs(at) < std::abs(along); }));
}

std::optional<double> Course::from_a_junction(double along) const {
  if (junctions_.empty()) return std::nullopt;
  return along - std::ranges::min(junctions_, {}, [&](double at) { return std::abs(along - at); });
}

}  // namespace rulenav::association
