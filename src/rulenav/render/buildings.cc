#include "rulenav/render/buildings.h"

#include "rulenav/render/hash_random.h"

namespace rulenav {
namespace {

constexpr double kDistrictMetres = 140;
constexpr double kNarrowest = 2;
/// Enough for 600 km of streets.
constexpr std::size_t kBytesKept = 16UZ << 20U;

double height_at(Vec2 point, std::uint64_t seed, HashRandom& random) {
  HashRandom district(seed + std::llround(point.x / kDistrictMetres),
                      std::llround(point.y / kDistrictMetres));
  const double usual = district.uniform(8, 22);
  return std::max(5.0, usual * random.uniform(0.6, 1.4) * (random.chance(0.06) ? 2 : 1));
}

/// The longest run of the lot on which a building would stand in no street's way.
std::pair<double, double> free_run(const Lot& lot, std::span<const Stretch> streets, double front,
                                   double back) {
  const int steps = static_cast<int>(std::ceil(lot.length / 0.8));
  std::pair<double, double> best;
  double from = 0;
  for (int i = 0; i <= steps; ++i) {
    const double along = lot.length * i / steps;
    const auto is_free = [&](double aside) {
      const Vec2 point = lot.at(along) + aside * right_of(lot.direction);
      return beyond_kerb(streets, point) >= kPavement;
    };
    if (!is_free(front) || !is_free(back)) {
      from = lot.length * (i + 1) / steps;
    } else if (along - from > best.second - best.first) {
      best = {from, along};
    }
  }
  return best;
}

std::optional<Building> build_on(const Lot& lot, std::span<const Stretch> streets,
                                 std::uint64_t seed) {
  if (is_park(lot) || lot.length < kNarrowest) return std::nullopt;
  HashRandom random(lot.key, 1);
  const double front = lot.kerb + kPavement + random.uniform(0.15, 0.9);
  const double back = front + random.uniform(7, 10);
  const Vec2 aside = right_of(lot.direction);
  const Vec2 middle = lot.at(lot.length / 2) + (front + back) / 2 * aside;
  const double reach = Vec2{lot.length, back - front}.length() / 2 + kPavement;
  std::vector<Stretch> near;
  for (const Stretch& street : streets) {
    if (street.beyond_kerb(middle) < reach) near.push_back(street);
  }
  const auto [from, to] = free_run(lot, near, front, back);
  if (to - from < kNarrowest) return std::nullopt;
  return Building{{lot.at(to) + front * aside, lot.at(from) + front * aside,
                   lot.at(from) + back * aside, lot.at(to) + back * aside},
                  height_at(middle, seed, random),
                  lot.key};
}

}  // namespace

bool Building::stands_between(Vec2 a, Vec2 b) const {
  for (int side = 0; side < 4; ++side) {
    const Wall edge = wall(side);
    const Wall sight{a, b};
    if (edge.faces(a) != edge.faces(b) && sight.faces(edge.start) != sight.faces(edge.end))
      return true;
  }
  return false;
}

std::array<Lot, 2> lots_beside(const Stretch& stretch, std::uint64_t seed) {
  HashRandom random(stretch.key, static_cast<std::int64_t>(seed));
  const auto lot = [&](Vec2 start, Vec2 direction) {
    return Lot{start, direction, stretch.length, random.next(), stretch.link, stretch.kerb};
  };
  return {lot(stretch.start, stretch.direction),
          lot(stretch.at(stretch.length), -1 * stretch.direction)};
}

bool is_park(const Lot& lot) { return HashRandom(lot.key, 0).chance(0.05); }

Buildings::Buildings(std::uint64_t seed)
    : seed_(seed), built_(kBytesKept, [](const BothSides& sides) { return sizeof sides + 64; }) {}

Buildings::BothSides Buildings::beside(const Stretch& stretch, const StreetPlan& plan) const {
  // A roundabout's island is left open.
  const Graph& graph = plan.graph();
  const LinkId back = graph.reverse(stretch.link);
  if (graph.roadway(stretch.link).roundabout || (back && graph.roadway(back).roundabout)) return {};
  const std::vector<Stretch> streets = plan.stretches_near(
      stretch.at(stretch.length / 2), kLotReach + stretch.kerb - kKerbLine + stretch.length / 2);
  const auto [right, left] = lots_beside(stretch, seed_);
  return {build_on(right, streets, seed_), build_on(left, streets, seed_)};
}

std::vector<Building> Buildings::near(const StreetPlan& plan, Vec2 point, double radius) const {
  std::vector<Building> buildings;
  for (const Stretch& stretch : plan.stretches_near(point, radius)) {
    const auto build = [&] { return beside(stretch, plan); };
    // Where streets pass over or under, what is built depends on which of them are seen.
    const std::uint64_t key = HashRandom(stretch.key, stretch.link.index()).next();
    for (const auto& building : plan.shows_all() ? built_.get(key, build) : build()) {
      if (building) buildings.push_back(*building);
    }
  }
  return buildings;
}

}  // namespace rulenav
