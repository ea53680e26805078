#include "rulenav/siting/detail/survey.h"

namespace rulenav::siting {
namespace {

constexpr double kSurveyReach = 45;
constexpr double kFarthestAside = 14;
/// How far a recorded facing may be from that of a sign for some traffic.
constexpr double kFacingTolerance = 50;

/// Finds the nearest traffic for which one surveyed sign tells the truth.
class SurveyMatcher {
 public:
  SurveyMatcher(const StreetPlan& plan,
                std::span<const std::shared_ptr<const Regulation>> regulations,
                const MoveMask& mask)
      : plan_(&plan), mask_(&mask) {
    const Graph& graph = plan.graph();
    for (const auto& regulation : regulations) {
      for (const Posting& scope : regulation->scopes(graph)) {
        if (scope.approach) by_approach_[scope.approach] = regulation;
        for (ExitIndex exit = 0; exit < graph.exits(scope.node).size(); ++exit) {
          if (scope.closes[exit]) by_closed_link_[graph.exit_link(scope.node, exit)] = regulation;
        }
      }
    }
  }

  std::optional<Posting> match(const osm::SurveyedSign& found, const Category& category) const {
    const Graph& graph = plan_->graph();
    const Vec2 point = graph.plane().project(found.position);
    std::optional<Posting> best;
    double least = kSurveyReach;
    for (const NodeId node : plan_->nodes_near(point, kSurveyReach)) {
      for (const Candidate& candidate : candidates_at(node, category)) {
        const Vec2 offset = body_from_world(point - graph.position(node), candidate.ahead);
        // A sign is far more often along its own street than off to the side of it.
        const double cost = std::abs(offset.y) / 2 + 2 * std::abs(offset.x);
        if (offset.y < candidate.earliest || offset.y > candidate.latest ||
            std::abs(offset.x) > kFarthestAside || cost >= least ||
            (found.facing &&
             angle_between(*found.facing, candidate.sign.facing) > kFacingTolerance)) {
          continue;
        }
        least = cost;
        best = candidate.sign;
      }
    }
    return best;
  }

 private:
  struct Candidate {
    Posting sign;
    Heading ahead;
    double earliest;  ///< Metres beyond its node at which it may stand.
    double latest;
  };
  using ByLink = std::map<LinkId, std::shared_ptr<const Regulation>>;

  static std::shared_ptr<const Regulation> find(const ByLink& regulations, LinkId link) {
    const auto entry = regulations.find(link);
    return entry == regulations.end() ? nullptr : entry->second;
  }

  /// None unless the map forbids every way on that the sign does.
  std::shared_ptr<const Regulation> behind_turn_sign(LinkId approach,
                                                     const Category& category) const {
    const Graph& graph = plan_->graph();
    const NodeId node = graph.link(approach).to;
    const std::vector<Manoeuvre> moves = manoeuvres_after(graph, approach);
    const ExitSet said = exits_outside(moves, category.allows);
    const ExitSet forbidden = mask_->forbidden(node, approach);
    std::shared_ptr<const Regulation> regulation;
    for (ExitIndex exit = 0; exit < moves.size(); ++exit) {
      // Maps seldom record that an arrow rules out the U-turn too.
      const bool beside_the_point = moves[exit] == Manoeuvre::kUTurn && said.count() > 1;
      if (!said[exit] || beside_the_point) continue;
      if (!forbidden[exit]) return nullptr;
      regulation = find(by_closed_link_, graph.exit_link(node, exit));
      if (!regulation) return find(by_approach_, approach);
    }
    return regulation;
  }

  std::vector<Candidate> candidates_at(NodeId node, const Category& category) const {
    const Graph& graph = plan_->graph();
    const bool is_arrow = is_one_way_arrow(category.name);
    std::vector<Candidate> all;
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const Heading heading = graph.exits(node)[exit].heading;
      Posting sign{.node = node, .regulation = find(by_closed_link_, graph.exit_link(node, exit))};
      if (!sign.regulation) continue;
      if (is_arrow && sign.regulation->extent() == Extent::kStreet) {
        sign.facing = heading.turned(category.name == "one-way-right" ? -90 : 90);
        all.push_back({sign, heading, -12, 12});
      } else if (category.closes_link &&
                 (graph.is_junction(node) || node == sign.regulation->scope.node)) {
        sign.facing = heading.opposite();
        sign.closes.set(exit);
        all.push_back({sign, heading, -6, 30});
      }
    }
    if (category.closes_link || is_arrow || !graph.is_junction(node)) return all;
    for (const LinkId approach : graph.links_into(node)) {
      if (by_closed_link_.contains(approach)) continue;
      const Heading heading = graph.link(approach).heading;
      const Posting sign{.node = node,
                         .approach = approach,
                         .facing = heading.opposite(),
                         .regulation = behind_turn_sign(approach, category)};
      if (sign.regulation) all.push_back({sign, heading, -kSurveyReach, 15});
    }
    return all;
  }

  const StreetPlan* plan_;
  const MoveMask* mask_;
  ByLink by_approach_;
  ByLink by_closed_link_;
};

/// It is taken to be for a yard or a path that the graph lacks, and is turned so.
std::optional<Posting> unmatched_sign(const osm::SurveyedSign& found, const StreetPlan& plan) {
  const Graph& graph = plan.graph();
  const Vec2 point = graph.plane().project(found.position);
  const std::vector<NodeId> nodes = plan.nodes_near(point, kSurveyReach);
  const std::vector<Stretch> streets = plan.stretches_near(point, kSurveyReach);
  if (nodes.empty() || streets.empty()) return std::nullopt;
  const Stretch street =
      std::ranges::min(streets, {}, [&](const Stretch& each) { return each.distance_to(point); });
  const double across = cross(street.direction, point - street.start) > 0 ? 90 : -90;
  const auto distance = [&](NodeId node) { return (graph.position(node) - point).length(); };
  return Posting{
      .node = std::ranges::min(nodes, {}, distance),
      .facing = heading_of(street.direction).turned(is_one_way_arrow(found.category) ? 0 : across)};
}

}  // namespace

std::vector<Posting> match_survey(std::span<const osm::SurveyedSign> survey, const StreetPlan& plan,
                                  std::span<const std::shared_ptr<const Regulation>> regulations,
                                  const Catalogue& catalogue, const MoveMask& mask) {
  const SurveyMatcher matcher(plan, regulations, mask);
  std::vector<Posting> signs;
  for (const osm::SurveyedSign& found : survey) {
    const Category* category = catalogue.find(found.category);
    if (category == nullptr) continue;
    std::optional<Posting> sign = matcher.match(found, *category);
    if (!sign) sign = unmatched_sign(found, plan);
    if (!sign) continue;
    sign->category = found.category;
    sign->position = found.position;
    sign->facing = Heading(rounded(found.facing.value_or(sign->facing).degrees(), 1));
    sign->sited = sign->pinned = true;
    signs.push_back(*std::move(sign));
  }
  return signs;
}

}  // namespace rulenav::siting
