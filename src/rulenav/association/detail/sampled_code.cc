#include <map>
#include <set>

#include "rulenav/association/detail/readings.h"
#include "rulenav/rules/highway_code.h"

namespace rulenav::association {
namespace {

constexpr int kFacings = 6;
constexpr double kLeastOdds = 0.05;
// In metres.
constexpr double kFarthestPlate = 50;
constexpr double kDrawnOnFor = 40;

/// The places round a stay, as the graph that the code needs.
class KnownStreets {
 public:
  KnownStreets(const Surroundings& around, const Stay& stay)
      : stay_(&stay),
        origin_(around.places[stay.stance.place].position),
        scale_(kUsualReach / around.reach),
        graph_(drawn(around)) {}

  const Graph& graph() const { return graph_; }
  Vec2 on_the_plan(Vec2 point) const { return graph_.position(here()) + offset_of(point); }

  bool forbids(const Regulation& rule, ExitIndex exit) const {
    const LinkId move = graph_.find_link(here(), ends_.at({stay_->stance.place, exit}));
    if (!std::ranges::contains(rule.links, move)) return false;
    NodeId to = here();
    for (const PlaceIndex place : stay_->came_by) {
      if (!nodes_.contains(place)) break;
      const NodeId from = nodes_.at(place);
      if (std::ranges::contains(rule.approaches, graph_.find_link(from, to))) return true;
      if (!std::ranges::contains(rule.within, from)) break;
      to = from;
    }
    return rule.approaches.empty();
  }

 private:
  NodeId here() const { return nodes_.at(stay_->stance.place); }
  Vec2 offset_of(Vec2 point) const { return scale_ * (point - origin_); }

  Graph drawn(const Surroundings& around) {
    NodeList nodes;
    const auto add = [&](Vec2 offset) {
      return nodes.add({std::to_string(nodes.size()), {}, LocalPlane().unproject(offset)});
    };
    for (const PlaceIndex index : around.nearby)
      nodes_[index] = add(offset_of(around.places[index].position));
    const double step = std::clamp(scale_ * around.step.value_or(10), 6.0, 20.0);
    std::vector<Link> links;
    for (const PlaceIndex index : around.nearby) {
      const Place& place = around.places[index];
      for (ExitIndex exit = 0; exit < place.exits.size(); ++exit) {
        const Heading way = place.exits[exit];
        if (const auto& next = place.beyond[exit]; next && nodes_.contains(next->place)) {
          ends_[{index, exit}] = nodes_.at(next->place);
          links.push_back({nodes_.at(index), nodes_.at(next->place), way});
          continue;
        }
        NodeId last = nodes_.at(index);
        for (int steps = 1; steps * step <= kDrawnOnFor; ++steps) {
          const NodeId next = add(offset_of(place.position) + steps * step * unit_vector(way));
          ends_.try_emplace({index, exit}, next);
          links.push_back({last, next, way});
          links.push_back({next, last, way.opposite()});
          last = next;
        }
      }
    }
    GraphBuilder builder(std::move(nodes));
    // Two exits of a place may lead to the same one.
    std::set<std::pair<NodeId, NodeId>> joined;
    for (const Link& link : links) {
      if (joined.emplace(link.from, link.to).second) builder.add_link(link);
    }
    return std::move(builder).build();
  }

  const Stay* stay_;
  Vec2 origin_;
  double scale_;
  std::map<PlaceIndex, NodeId> nodes_;
  std::map<Stance, NodeId> ends_;  ///< Of each exit.
  Graph graph_;
};

/// Four points with the mean and covariance of the sign's position.
std::array<Vec2, 4> sampled_positions(const MappedSign& sign) {
  const auto spread = [&](Vec2 way) {
    return std::numbers::sqrt2 * sign.covariance.error_along(way) * way;
  };
  const Vec2 along = spread(sign.covariance.longest_axis());
  const Vec2 across = spread(right_of(sign.covariance.longest_axis()));
  return {sign.position + along, sign.position - along, sign.position + across,
          sign.position - across};
}

/// Quantiles of the odds. They count from a facing that is its own mirror image, so that left-hand
/// traffic gets the same chances.
Heading sampled_facing(const MappedSign& sign, const Category& category, int sample) {
  constexpr int kBins = FacingOdds::kBins;
  const auto odds = [&](int bin) { return sign.facing.bins[bin % kBins]; };
  const int first = sign.is_arrow ? kBins / 4 : 0;
  double left = odds(first) / 2 + (sample + 0.5) / kFacings * kBins;
  int bin = first;
  while (bin < first + kBins && left >= odds(bin)) left -= odds(bin++);
  const double within = left < odds(bin) ? left / odds(bin) : 1;
  const Heading facing(360 * (bin + within - 0.5) / kBins);
  return sign.is_arrow && !category.allows.contains(Manoeuvre::kRight) ? facing.opposite() : facing;
}

}  // namespace

double chance_by_the_code(const Surroundings& around, const Stay& stay, ExitIndex exit) {
  const KnownStreets streets(around, stay);
  const StreetPlan plan(streets.graph());
  const TrafficSide side = around.left_hand_traffic ? TrafficSide::kLeft : TrafficSide::kRight;
  const Vec2 here = streets.on_the_plan(around.places[stay.stance.place].position);
  double legal = 1;
  for (const MappedSign* sign : around.signs) {
    if (!sign->is_arrow && (streets.on_the_plan(sign->position) - here).length() > kFarthestPlate)
      continue;
    double forbids = 0;
    for (const auto& [category, chance] : sign->odds) {
      if (category == nullptr || chance < kLeastOdds || !binds(*category, around.traveller))
        continue;
      const auto positions = sampled_positions(*sign);
      for (int sample = 0; sample < kFacings; ++sample) {
        const Heading facing = sampled_facing(*sign, *category, sample);
        for (const Vec2 position : positions) {
          const auto rule =
              regulation_by(plan, *category, streets.on_the_plan(position), facing, side);
          if (rule && streets.forbids(*rule, exit))
            forbids += chance / (kFacings * positions.size());
        }
      }
    }
    legal *= 1 - std::min(forbids, 1.0);
  }
  return 1 - legal;
}

}  // namespace rulenav::association
