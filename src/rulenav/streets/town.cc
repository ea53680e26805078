#include "rulenav/streets/town.h"

#include <numeric>

#include "rulenav/core/random.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

constexpr double kNodeSpacing = 10;
constexpr double kMissingShare = 0.12;
constexpr double kDiagonalShare = 0.04;
constexpr double kBentShare = 0.25;

struct Block {
  std::size_t from;
  std::size_t to;
};

struct Plan {
  std::vector<Vec2> corners;
  std::vector<Block> streets;
};

std::vector<double> uneven_offsets(std::size_t count, double shortest, double longest,
                                   Random& random) {
  std::vector<double> offsets{0};
  while (offsets.size() < count)
    offsets.push_back(offsets.back() + random.uniform(shortest, longest));
  return offsets;
}

Plan grid(std::size_t side, Random& random) {
  const auto east = uneven_offsets(side, 70, 160, random);
  const auto north = uneven_offsets(side, 55, 105, random);
  Plan plan;
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const Vec2 warp{35 * std::sin(north[row] / 260), 28 * std::sin(east[column] / 310)};
      const Vec2 jitter{random.uniform(-9, 9), random.uniform(-9, 9)};
      const std::size_t corner = plan.corners.size();
      plan.corners.push_back(Vec2{east[column], north[row]} + warp + jitter);
      if (column > 0) plan.streets.push_back({corner - 1, corner});
      if (row > 0) plan.streets.push_back({corner - side, corner});
      if (row > 0 && column > 0 && random.chance(kDiagonalShare)) {
        plan.streets.push_back({corner - side - 1, corner});
      }
    }
  }
  return plan;
}

/// Drops some streets, or cuts them to dead ends. A spanning tree stays, so the town is connected.
void thin_out(Plan& plan, Random& random) {
  std::vector<std::size_t> group(plan.corners.size());
  std::ranges::iota(group, 0);
  const auto root = [&](std::size_t corner) {
    while (group[corner] != corner) corner = group[corner] = group[group[corner]];
    return corner;
  };
  random.shuffle(plan.streets);
  std::vector<Block> kept;
  for (const Block street : plan.streets) {
    const bool needed = root(street.from) != root(street.to);
    group[root(street.from)] = root(street.to);
    // About half of a grid's streets are outside the tree.
    if (needed || !random.chance(2 * kMissingShare)) {
      kept.push_back(street);
    } else if (random.chance(0.35)) {
      const Vec2 start = plan.corners[street.from];
      plan.corners.push_back(start + 0.5 * (plan.corners[street.to] - start));
      kept.push_back({street.from, plan.corners.size() - 1});
    }
  }
  plan.streets = std::move(kept);
}

}  // namespace

Graph generate_town(const TownOptions& options) {
  if (options.blocks < 1 || options.blocks > 400) {
    throw Error(formatted("a town cannot be {} blocks across", options.blocks), "Use 1 to 400");
  }
  Random random(options.seed, "town");
  Plan plan = grid(options.blocks + 1, random);
  thin_out(plan, random);

  // Open sea, so that nobody takes the town for a real place.
  const LocalPlane plane({10, -30});
  NodeList nodes;
  const auto add_node = [&](Vec2 position, Vec2 along) {
    const LatLng location = plane.unproject(position);
    return nodes.add({formatted("t{}", nodes.size()),
                      Heading(std::round(heading_of(along).degrees())),
                      {rounded(location.lat, 7), rounded(location.lng, 7)}});
  };
  for (const Vec2 corner : plan.corners) add_node(corner, {0, 1});

  std::vector<std::pair<NodeId, NodeId>> pairs;
  for (const Block street : plan.streets) {
    const Vec2 start = plan.corners[street.from];
    const Vec2 along = plan.corners[street.to] - start;
    const Vec2 across{along.y, -along.x};
    const double bend = random.chance(kBentShare) ? random.uniform(-0.07, 0.07) : 0;
    const double links = std::max(2.0, std::round(along.length() / kNodeSpacing));
    NodeId previous(street.from);
    for (int i = 1; i < links; ++i) {
      const double t = (i + random.uniform(-0.15, 0.15)) / links;
      const NodeId next =
          add_node(start + t * along + bend * std::sin(t * std::numbers::pi) * across, along);
      pairs.emplace_back(previous, next);
      previous = next;
    }
    pairs.emplace_back(previous, street.to);
  }

  GraphBuilder builder(std::move(nodes));
  for (const auto& [one, other] : pairs) {
    builder.connect(one, other);
    builder.connect(other, one);
  }
  return std::move(builder).build();
}

}  // namespace rulenav
