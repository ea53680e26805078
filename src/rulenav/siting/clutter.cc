#include "rulenav/siting/clutter.h"

#include <set>

#include "rulenav/benchmark/knowability.h"
#include "rulenav/siting/detail/stands.h"

namespace rulenav {
namespace {

// Chances.
constexpr double kVanBeforeASign = 0.35;
constexpr double kVanOnALink = 0.02;
constexpr double kDecoyAtAJunction = 0.3;
constexpr double kDecoyOnALink = 0.03;
constexpr double kDecoyIsABack = 0.4;

constexpr double kLeftFreeByVans = 1.5;  ///< Metres on each side of a centre line.
constexpr double kVanReach = 25;         ///< No van hides a legible sign from farther off.
constexpr double kUsualEyeHeight = 2.5;

/// Parks vans one by one, where they leave every rule knowable.
class Parking {
 public:
  Parking(const Benchmark& benchmark, const StreetPlan& plan, const Rules& rules,
          PointGrid<Van>& vans)
      : plan_(&plan),
        regulations_(regulations_of(rules.signs())),
        knowability_(plan, rules, benchmark.catalogue, benchmark.traveller, benchmark.episodes),
        vans_(&vans) {
    for (std::size_t i = 0; i < regulations_.size(); ++i) {
      for (const Sign& sign : regulations_[i].signs) signed_.add(position_of(sign), i);
    }
  }

  /// Tries the kerb that is nearest to a point, on the node's layer.
  void park_near(NodeId node, Vec2 point, Random& random) {
    const std::vector<Stretch> streets =
        plan_->seen_from(node).stretches_near(point, 2 * kBuildingLine);
    if (streets.empty()) return;
    const Stretch street =
        std::ranges::min(streets, {}, [&](const Stretch& each) { return each.distance_to(point); });
    const double side = cross(street.direction, point - street.start) > 0 ? -1 : 1;
    const Van van{street.at(dot(point - street.start, street.direction)) +
                      side * (street.kerb - Van::kWidth / 2 - 0.1) * right_of(street.direction),
                  heading_of(side * street.direction), random.uniform(2.7, 3.4), random.below(1000),
                  node};
    const auto in_the_way = [&](Vec2 corner) {
      return std::ranges::any_of(
          streets, [&](const Stretch& each) { return each.distance_to(corner) < kLeftFreeByVans; });
    };
    const bool has_room = !in_the_way(van.centre) &&
                          std::ranges::none_of(van.corners(), in_the_way) &&
                          vans_->near(van.centre, Van::kLength + 0.5).empty();
    if (has_room && leaves_rules_knowable(van)) vans_->add(van.centre, van);
  }

 private:
  Vec2 position_of(const Sign& sign) const { return plan_->graph().plane().project(sign.position); }

  bool leaves_rules_knowable(const Van& van) const {
    const auto hidden = [&](NodeId node, const Sign& sign) {
      std::vector<Van> vans = vans_->near(position_of(sign), kVanReach);
      vans.push_back(van);
      return std::ranges::any_of(vans, [&](const Van& each) {
        return each.hides(plan_->graph().position(node), kUsualEyeHeight, position_of(sign),
                          sign.height);
      });
    };
    const std::set nearby(std::from_range, signed_.near(van.centre, kVanReach));
    return std::ranges::all_of(nearby, [&](std::size_t index) {
      const SignedRegulation& each = regulations_[index];
      return knowability_.uninformed_at(*each.regulation, each.signs, hidden).empty();
    });
  }

  const StreetPlan* plan_;
  std::vector<SignedRegulation> regulations_;
  Knowability knowability_;
  PointGrid<std::size_t> signed_;
  PointGrid<Van>* vans_;
};

void hang_decoys(const Benchmark& benchmark, const StreetPlan& plan, const Rules& rules,
                 Clutter& clutter, Random& random) {
  const Graph& graph = benchmark.graph;
  const bool has_own_style =
      benchmark.siting != Siting::kFixed && benchmark.siting != Siting::kSurveyed;
  std::vector<const Category*> harmless;
  for (const char* name : {"no-parking", "no-stopping", "give-way", "priority-road"}) {
    const Category* category = benchmark.catalogue.find(name);
    if (category != nullptr && !category->restricts(benchmark.traveller))
      harmless.push_back(category);
  }
  PointGrid<bool> taken;
  for (const Sign& sign : rules.signs()) taken.add(graph.plane().project(sign.position), true);

  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const NodeId node = graph.link(LinkId(index)).to;
    if (!random.chance(graph.is_junction(node) ? kDecoyAtAJunction : kDecoyOnALink)) continue;
    const siting::Style& style =
        siting::style_of(has_own_style ? benchmark.siting : Siting::kMixed, random);
    Sign sign{.node = node, .approach = LinkId(index), .scale = random.pick(style.scales)};
    const std::vector<Stand> found =
        siting::Stands(plan.seen_from(node), benchmark.traffic_side, style, random)
            .for_approach(sign.approach);
    if (found.empty() || found.front().mount != Mount::kPole ||
        !taken.near(found.front().position, 2).empty())
      continue;
    put_at(sign, found.front(), graph);
    taken.add(found.front().position, true);
    if (harmless.empty() || !random.chance(kDecoyIsABack)) {
      clutter.decoys.add(found.front().position, {found.front().position, sign.facing, sign.height,
                                                  0.62 * sign.scale, random.below(1000), node});
      continue;
    }
    const Category& category = *random.pick(harmless);
    sign.category = category.name;
    sign.design = siting::design_in(style, category, random);
    sign.facing = sign.facing.opposite();
    clutter.backs.push_back(std::move(sign));
  }
}

}  // namespace

Clutter clutter_of(const Benchmark& benchmark, int level) {
  const Graph& graph = benchmark.graph;
  const StreetPlan plan(graph);
  const Rules rules = benchmark.rules(level);
  Random random(benchmark.seed, formatted("clutter {}", level));
  Clutter clutter;
  hang_decoys(benchmark, plan, rules, clutter, random);

  Parking parking(benchmark, plan, rules, clutter.vans);
  for (const Sign& sign : rules.signs()) {
    if (sign.mount != Mount::kPole || !random.chance(kVanBeforeASign)) continue;
    parking.park_near(
        sign.node,
        graph.plane().project(sign.position) + random.uniform(3, 9) * unit_vector(sign.facing),
        random);
  }
  // Others stand anywhere, so that a van is no hint of a sign.
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const Link& link = graph.link(LinkId(index));
    if (random.chance(kVanOnALink))
      parking.park_near(link.from,
                        graph.position(link.from) +
                            world_from_body({graph.roadway(LinkId(index)).kerb(), 3}, link.heading),
                        random);
  }
  return clutter;
}

}  // namespace rulenav
