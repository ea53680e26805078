#include "rulenav/siting/detail/survey.h"

#include "rulenav/rules/sign_match.h"
#include "rulenav/streets/intersections.h"

namespace rulenav::siting {
namespace {

/// Metres within which a street's traffic may be that which a sign is for.
constexpr double kSurveyReach = 25;

/// A way that the sign may face, and a node of the street that it would face.
struct Facing {
  Heading heading;
  NodeId node;
};

/// The nearest street's first, and of those the one whose traffic has the sign on its own side.
std::vector<Facing> facings_at(const StreetPlan& plan, Vec2 point, const Category& category,
                               TrafficSide side) {
  const Graph& graph = plan.graph();
  std::vector<Stretch> streets = plan.stretches_near(point, kSurveyReach);
  // Surveys are of the surface.
  std::ranges::stable_sort(streets, {}, [&](const Stretch& each) {
    return std::pair(graph.roadway(each.link).layer < 0, each.distance_to(point));
  });
  std::vector<Facing> facings;
  for (const Stretch& street : streets) {
    const bool on_its_right = cross(street.direction, point - street.start) < 0;
    const Heading traffic = heading_of(street.direction)
                                .turned(on_its_right == (side == TrafficSide::kRight) ? 0 : 180);
    const Heading facing = traffic.turned(is_one_way_arrow(category.name) ? 90 : 180);
    for (const Heading each : {facing, facing.opposite()})
      facings.push_back({Heading(rounded(each.degrees(), 1)), graph.link(street.link).from});
  }
  return facings;
}

bool is_true(const Graph& graph, const MoveMask& map, const Regulation& reading) {
  const auto is_closed = [&](LinkId link) { return map.is_closed(graph, link); };
  if (reading.extent != Extent::kTurn) return std::ranges::all_of(reading.links, is_closed);
  return !std::ranges::all_of(reading.approaches, is_closed) && is_borne_out(graph, map, reading);
}

}  // namespace

std::vector<Sign> read_survey(std::span<const osm::SurveyedSign> survey, const Benchmark& benchmark,
                              const StreetPlan& plan, const MoveMask& map) {
  const Graph& graph = benchmark.graph;
  // A turn sign may be for those who come out of a street without access.
  const Rules ways_in = benchmark.rules(1);
  std::vector<Sign> signs;
  for (const osm::SurveyedSign& found : survey) {
    const Category* category = benchmark.catalogue.find(found.category);
    if (category == nullptr) continue;
    const Vec2 point = graph.plane().project(found.position);
    for (const auto [heading, node] : facings_at(plan, point, *category, benchmark.traffic_side)) {
      Sign sign{.category = found.category,
                .node = node,
                .position = found.position,
                .facing = found.facing.value_or(heading),
                .pinned = true};
      if (binds(*category, benchmark.traveller)) {
        auto reading = regulation_by(plan.seen_from(node), *category, point, sign.facing,
                                     benchmark.traffic_side);
        if (!reading || !is_true(graph, reading->approach() ? ways_in.mask() : map, *reading))
          continue;
        sign.regulation = std::make_shared<Regulation>(*std::move(reading));
      }
      signs.push_back(std::move(sign));
      break;
    }
  }
  return signs;
}

}  // namespace rulenav::siting
