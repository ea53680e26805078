#include "rulenav/recording/detail/comparison.h"

#include "rulenav/routing/geojson.h"
#include "rulenav/rules/route.h"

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
  std::vector<Posting> postings = map.postings;
  for (std::size_t i = 0; i < map.destination_only.size() && closure != categories.end(); ++i) {
    if (!map.destination_only[i]) continue;
    postings.push_back(map.closure_of(LinkId(i), closure->name));
  }
  return {map.graph, postings, map.catalogue, map.traveller, map.u_turns};
}

std::string_view verdict_on(const Finding& sign, const SignScope& scope) {
  if (scope.is_known) return "agrees";
  // The plate may exempt the traveller, or name some hours.
  return sign.has_plate() ? "plate-unread" : "missing-from-map";
}

}  // namespace

MapComparison::MapComparison(const osm::RoadMap& map)
    : map_(&map),
      rules_(map.rules()),
      rules_for_plates_(rules_for_through_traffic(map)),
      streets_(map.graph) {}

void MapComparison::place(Finding& sign) const {
  if (!sign.location || !sign.category->restricts(map_->traveller)) return;
  sign.scope =
      scope_of_sign(streets_, sign.has_plate() ? rules_for_plates_ : rules_, *sign.category,
                    map_->graph.plane().project(*sign.location), sign.compass);
}

bool MapComparison::is_for_a_street_beside(const Finding& sign, LinkId link) const {
  constexpr double kSure = 0.9;
  /// Metres by which it must be nearer to the other, and the cosine of the angle between them.
  constexpr double kNearerBy = 6;
  constexpr double kSideBySide = 0.9;
  if (!link || !sign.location || !sign.scope || sign.scope->chance < kSure) return false;
  const Vec2 position = map_->graph.plane().project(*sign.location);
  const BesideLink own(map_->graph, link, position);
  const BesideLink other(map_->graph, sign.scope->link, position);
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

Json MapComparison::describe(NodeId node, LinkId approach, ExitSet exits) const {
  const Graph& graph = map_->graph;
  const std::vector<Manoeuvre> manoeuvres =
      approach ? manoeuvres_after(graph, approach) : std::vector<Manoeuvre>();
  Json to = Json::array();
  ManoeuvreSet moves;
  LinkId street = approach;
  for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
    if (!exits[exit]) continue;
    to.push_back(graph.name(graph.exits(node)[exit].to));
    if (approach) moves.insert(manoeuvres[exit]);
    if (!street) street = graph.exit_link(node, exit);
  }
  return {{"junction", graph.name(node)},
          {"junction_location", coordinates_of(graph.nodes()[node].location)},
          {"move", approach ? joined(moves.names()) : "entry"},
          {"from", approach ? Json(graph.name(graph.link(approach).from)) : Json()},
          {"to", to},
          {"street", map_->street_of(street)}};
}

Json MapComparison::describe(const Finding& sign) const {
  if (!sign.scope) return {{"verdict", "no-street-fits"}};
  const Rule rule =
      compile(map_->graph, sign.scope->postings.front(), *sign.category, map_->traveller);
  Json properties{{"verdict", verdict_on(sign, *sign.scope)}};
  properties.update(describe(sign.scope->node, rule.posting.approach, rule.forbidden));
  properties["move_probability"] = rounded(sign.scope->chance, 2);
  return properties;
}

Json MapComparison::rule_feature(std::string_view verdict, const Rule& rule, LinkId link) const {
  const Graph& graph = map_->graph;
  Json properties{{"category", rule.posting.category}, {"verdict", verdict}};
  properties.update(
      describe(rule.posting.node, rule.posting.approach, ExitSet().set(graph.exit_index(link))));
  properties["rule"] = map_->reason_for(rule, link);
  return feature("Point", properties["junction_location"], properties);
}

void MapComparison::add_unsigned_rules(LinkId arrival, Told& told, Json& all) const {
  const Graph& graph = map_->graph;
  const NodeId node = graph.link(arrival).to;
  for (const Rule& rule : rules_.at(node)) {
    const LinkId approach = rule.posting.approach;
    for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
      const LinkId link = graph.exit_link(node, exit);
      // A forward camera cannot see what closes the way back.
      const bool ours = approach ? approach == arrival
                                 : link != graph.reverse(arrival) && graph.is_junction(node);
      if (ours && rule.forbidden[exit] && told.emplace(approach, approach ? LinkId() : link).second)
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
    if (!sign.scope) continue;
    const LinkId approach = sign.scope->postings.front().approach;
    told.emplace(approach, approach ? LinkId() : sign.scope->link);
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
    for (const LinkId link : walk | std::views::reverse | std::views::drop(1) | std::views::reverse)
      add_unsigned_rules(link, told, all);
  }
  return all;
}

}  // namespace rulenav
