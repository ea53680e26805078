#include "rulenav/recording/detail/comparison.h"

#include "rulenav/routing/geojson.h"
#include "rulenav/rules/route.h"
#include "rulenav/rules/turns.h"

namespace rulenav {
namespace {

/// Unbroken runs of links, with the short ones that lie between two points.
std::vector<std::vector<LinkId>> walks_of(const Graph& graph, std::span<const TrackPoint> track) {
  constexpr int kMostSkipped = 8;
  const MoveMask anything(graph);
  std::vector<std::vector<LinkId>> walks(1);
  for (const TrackPoint& point : track) {
    const LinkId last = walks.back().empty() ? LinkId() : walks.back().back();
    if (point.link == last) continue;
    const auto skipped =
        last && point.link
            ? shortest_legal_path(
                  graph, anything,
                  {graph.link(last).to, last, is_node(graph.link(point.link).from), kMostSkipped})
            : std::nullopt;
    if (skipped) {
      walks.back().append_range(*skipped);
    } else {
      walks.emplace_back();
    }
    if (point.link) walks.back().push_back(point.link);
  }
  return walks;
}

Rules rules_for_through_traffic(const osm::RoadMap& map) {
  const std::span categories = map.catalogue.categories();
  const auto closure = std::ranges::find_if(categories, [&](const Category& category) {
    return category.closes_link && category.restricts(map.traveller);
  });
  std::vector<Regulation> regulations = map.regulations;
  for (std::size_t i = 0; i < map.destination_only.size() && closure != categories.end(); ++i) {
    if (!map.destination_only[i]) continue;
    regulations.push_back(Regulation::closure(map.graph, LinkId(i), closure->name));
  }
  return {map.graph, regulations, map.catalogue, map.traveller, map.u_turns};
}

/// The approach that it addresses, or the first link that it closes.
LinkId link_of(const Regulation& regulation) {
  return regulation.approach() ? regulation.approach() : regulation.links.front();
}

/// The same for all the links of a turn's arm, or of a closed street.
std::pair<bool, std::size_t> subject_of(const Graph& graph, LinkId link, bool is_turn) {
  const Intersections& all = graph.intersections();
  const StreetId street = all.step_of(link).street;
  return {is_turn, street ? street.index() : all.streets().size() + link.index()};
}

/// Whether the map closes the link as the wrong way along a one-way street, and not to all access.
bool is_a_wrong_way(const osm::RoadMap& map, const Rules& rules, LinkId link) {
  const ExitIndex exit = map.graph.exit_index(link);
  return std::ranges::any_of(rules.at(map.graph.link(link).from), [&](const Rule& rule) {
    return !rule.is_turn() && rule.forbidden[exit] && rule.regulation->category == kWrongWay &&
           (rule.regulation->extent == Extent::kStreet ||
            map.reason_for(rule, link).starts_with("one-way"));
  });
}

std::string_view verdict_on(const Finding& sign, const SignMatch& match) {
  if (!sign.uncertainty.empty()) return "uncertain";
  if (match.is_known) return "agrees";
  if (sign.contradicts) return "contradicts";
  // The plate may exempt the traveller, or name some hours.
  return sign.has_plate() ? "plate-unread" : "missing-from-map";
}

}  // namespace

MapComparison::MapComparison(const osm::RoadMap& map)
    : map_(&map),
      rules_(map.rules()),
      rules_for_plates_(rules_for_through_traffic(map)),
      streets_(map.graph),
      plan_(map.graph) {}

std::optional<SignMatch> MapComparison::match_at(const Finding& sign, Vec2 position, Heading facing,
                                                 double error) const {
  return match_sign(plan_, (sign.has_plate() ? rules_for_plates_ : rules_).mask(), *sign.category,
                    position, facing, error);
}

std::string MapComparison::uncertainty_of(const Finding& sign, Vec2 position,
                                          const SignMatch& match) const {
  if (sign.is_accepted) return {};
  for (const auto& [location, facing] : sign.other_places) {
    const Vec2 there = map_->graph.plane().project(location);
    const auto other = match_at(sign, there, facing);
    if (!other ||
        (match.is_known ? !other->is_known : !other->regulation.has_the_moves_of(match.regulation)))
      return "the clocks of the track and the frames may differ enough to put it elsewhere";
  }
  if (match.is_known) return {};
  if (sign.probability < kSureSignChance) return "it may be another sign, or none";
  if (sign.error <= kUsualSignError) return {};
  const auto wider = match_at(sign, position, sign.compass, sign.error);
  return wider && wider->is_known ? "within the error of its position, it would agree with the map"
                                  : "";
}

void MapComparison::place(Finding& sign) const {
  if (!sign.location || !sign.category->restricts(map_->traveller)) return;
  const Graph& graph = map_->graph;
  const Vec2 position = graph.plane().project(*sign.location);
  sign.match = match_at(sign, position, sign.compass);
  if (!sign.match) return;
  sign.uncertainty = uncertainty_of(sign, position, *sign.match);
  const LinkId back = graph.reverse(sign.match->regulation.links.front());
  sign.contradicts = (sign.category->name == kWrongWay || is_one_way_arrow(sign.category->name)) &&
                     back && is_a_wrong_way(*map_, rules_, back);
  sign.to_its_junction = dot(graph.position(sign.match->regulation.node) - position,
                             unit_vector(sign.compass.opposite()));
}

bool MapComparison::is_for_a_street_beside(const Finding& sign, LinkId link) const {
  constexpr double kSure = 0.9;
  /// Metres by which it must be nearer to the other, and the cosine of the angle between them.
  constexpr double kNearerBy = 6;
  constexpr double kSideBySide = 0.9;
  if (!link || !sign.location || !sign.match || sign.match->chance < kSure) return false;
  const Vec2 position = map_->graph.plane().project(*sign.location);
  const BesideLink own(map_->graph, link, position);
  const BesideLink other(map_->graph, link_of(sign.match->regulation), position);
  // A street that bends ahead is off to the side too, but this one would have passed the sign.
  const auto passes_it = [&](LinkId near) {
    const BesideLink beside(map_->graph, near, position);
    return beside.overshoot() == 0 && dot(beside.direction, own.direction) > kSideBySide &&
           std::abs(beside.aside - own.aside) < 1;
  };
  return std::abs(dot(own.direction, other.direction)) > kSideBySide &&
         std::abs(own.aside) > std::abs(other.aside) + kNearerBy &&
         std::ranges::any_of(streets_.near(position, std::abs(own.aside) + 1), passes_it);
}

Json MapComparison::describe(LinkId approach, std::span<const LinkId> links) const {
  const Graph& graph = map_->graph;
  const Intersections& all = graph.intersections();
  NodeId node = approach ? graph.link(approach).to : graph.link(links[0]).from;
  // A rule at the mouth of an arm belongs to its junction, though other nodes may lie between.
  if (const Street* street = all.entering_by(approach)) node = street->nodes.back();
  if (const auto [id, step] = all.step_of(links[0]);
      !approach && id && all[id].from && step <= all[id].mouth_step())
    node = all[id].nodes.front();
  Json to = Json::array();
  ManoeuvreSet moves;
  for (const LinkId link : approach ? links : links.first(1)) {
    to.push_back(graph.name(graph.link(link).to));
    if (approach) moves.insert(manoeuvre_between(graph, approach, link));
  }
  Json properties{{"junction", graph.name(node)},
                  {"junction_location", coordinates_of(graph.nodes()[node].location)},
                  {"move", approach ? joined(moves.names()) : "entry"},
                  {"from", approach ? Json(graph.name(graph.link(approach).from)) : Json()},
                  {"to", to},
                  {"street", map_->street_of(approach ? approach : links[0])}};
  if (map_->extract)
    properties["way"] =
        formatted("w{}", map_->origins[(approach ? approach : links[0]).index()].way->id);
  return properties;
}

Json MapComparison::describe(const Finding& sign) const {
  if (!sign.match) return {{"verdict", "no-street-fits"}};
  Json properties{{"verdict", verdict_on(sign, *sign.match)}};
  properties.update(describe(sign.match->regulation.approach(), sign.match->regulation.links));
  properties["move_probability"] = rounded(sign.match->chance, 2);
  if (!sign.uncertainty.empty()) properties["uncertainty"] = sign.uncertainty;
  return properties;
}

Json MapComparison::rule_feature(std::string_view verdict, const Rule& rule, LinkId link) const {
  Json properties{{"category", rule.regulation->category}, {"verdict", verdict}};
  properties.update(describe(rule.regulation->approach(), {&link, 1}));
  properties["rule"] = map_->reason_for(rule, link);
  return feature("Point", properties["junction_location"], properties);
}

void MapComparison::add_unsigned_rules(LinkId arrival, const Trail& trail, Told& told,
                                       Json& all) const {
  const Graph& graph = map_->graph;
  const NodeId node = graph.link(arrival).to;
  for (const Rule& rule : rules_.at(node)) {
    for (const LinkId link : links_of(graph, node, rule.forbidden)) {
      const auto [street, step] = graph.intersections().step_of(link);
      const bool at_a_mouth = street && graph.intersections()[street].from &&
                              step <= graph.intersections()[street].mouth_step();
      // A forward camera cannot see what closes the way back.
      const bool ours = rule.is_turn() ? rule.applies(arrival, trail)
                                       : link != graph.reverse(arrival) && at_a_mouth;
      if (ours && told.insert(subject_of(graph, rule.is_turn() ? rule.regulation->approach() : link,
                                         rule.is_turn()))
                      .second)
        all.push_back(rule_feature("no-sign-seen", rule, link));
    }
  }
}

Json MapComparison::features(std::span<const Finding> signs,
                             std::span<const TrackPoint> track) const {
  const Graph& graph = map_->graph;
  Json all = Json::array();
  Told told;
  for (const Finding& sign : signs) {
    if (!sign.category->restricts(map_->traveller)) continue;
    Json properties{{"sign", sign.id}, {"category", sign.category->name}};
    properties.update(describe(sign));
    all.push_back(
        feature("Point", sign.location ? coordinates_of(*sign.location) : Json(), properties));
    if (!sign.match) continue;
    const Regulation& regulation = sign.match->regulation;
    for (const LinkId link : regulation.approaches) told.insert(subject_of(graph, link, true));
    if (!regulation.approach()) told.insert(subject_of(graph, regulation.links[0], false));
    // A map may record the ban between two junctions of the intersection.
    for (const NodeId node : regulation.within) {
      for (const LinkId link : graph.links_into(node)) {
        if (!graph.intersections().step_of(link).street) told.insert(subject_of(graph, link, true));
      }
    }
  }
  for (const std::vector<LinkId>& walk : walks_of(graph, track)) {
    bool was_blocked = false;
    for (const auto& move : blocked_moves(graph, rules_, walk)) {
      const bool blocked = move && move->rule != nullptr;
      if (blocked && !was_blocked)
        all.push_back(rule_feature("driven-against", *move->rule, move->link));
      was_blocked = blocked;
    }
    // The track may end before its last link does.
    Trail trail;
    for (const LinkId link :
         walk | std::views::reverse | std::views::drop(1) | std::views::reverse) {
      rules_.mask().extend(trail, link);
      add_unsigned_rules(link, trail, told, all);
    }
  }
  return all;
}

}  // namespace rulenav
