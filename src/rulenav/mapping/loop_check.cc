#include "rulenav/mapping/loop_check.h"

#include <numeric>

namespace rulenav {
namespace {

constexpr double kSamePoint = 0.05;
constexpr double kDeviations = 4;

/// Nothing unless both have image features.
std::optional<double> likeness(const Place& then, const Place& now) {
  const auto dot = [](const Place& a, const Place& b) {
    return std::inner_product(a.appearance.begin(), a.appearance.end(), b.appearance.begin(), 0.0);
  };
  if (now.appearance.empty() || now.appearance.size() != then.appearance.size()) return {};
  return dot(then, now) / std::sqrt(dot(then, then) * dot(now, now));
}

}  // namespace

Place place_at(const Pose& pose, const std::vector<double>& exits, std::vector<float> appearance) {
  Place place{pose.position, pose.variance};
  for (const double turn : exits) place.exits.push_back(pose.facing.turned(turn));
  place.beyond.resize(exits.size());
  place.appearance = std::move(appearance);
  return place;
}

std::optional<std::vector<ExitIndex>> match_exits(const Place& then, const Place& now) {
  constexpr double kLargestDrift = 25;
  if (then.exits.size() != now.exits.size()) return std::nullopt;
  std::vector<ExitIndex> matches;
  ExitSet taken;
  for (const Heading exit : now.exits) {
    const ExitIndex match = then.exit_nearest(exit);
    if (taken[match] || angle_between(exit, then.exits[match]) > kLargestDrift) return std::nullopt;
    taken.set(match);
    matches.push_back(match);
  }
  return matches;
}

bool is_same_spot(const Place& then, const Place& now, double similarity) {
  if (const auto cosine = likeness(then, now)) return cosine > similarity;
  const double drift = kDeviations * std::sqrt(std::abs(now.variance - then.variance));
  if ((now.position - then.position).length() > kSamePoint + drift) return false;
  // Drift can span the gap to the next node. Then a closure tells a place from its neighbours.
  if (drift > 0 && then.closed.any() != now.closed.any()) return false;
  return match_exits(then, now).has_value();
}

bool is_same_place(const Place& then, const Place& now) {
  // Metres. Beyond the first, a neighbour would pass too; beyond the second, the next junction.
  constexpr double kWidestInMidBlock = 4;
  constexpr double kWidest = 40;
  if (likeness(then, now) > kDefaultLoopSimilarity) return true;
  const double drift = kDeviations * std::sqrt(std::abs(now.variance - then.variance));
  if (now.exits.size() == 2 && drift > kWidestInMidBlock) return false;
  if ((now.position - then.position).length() > kSamePoint + std::min(drift, kWidest)) return false;
  const auto matches = match_exits(then, now);
  // The two junctions of a divided street look alike, but for their closures.
  for (ExitIndex exit = 0; matches && drift > kWidestInMidBlock && exit < now.exits.size();
       ++exit) {
    if (now.closed[exit] && !then.closed[(*matches)[exit]]) return false;
  }
  return matches.has_value();
}

}  // namespace rulenav
