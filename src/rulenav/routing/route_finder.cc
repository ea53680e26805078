#include "rulenav/routing/route_finder.h"

#include <set>

#include "rulenav/core/version.h"
#include "rulenav/osm/access.h"
#include "rulenav/routing/geojson.h"
#include "rulenav/rules/turns.h"
#include "rulenav/streets/connected_parts.h"

namespace rulenav {
namespace {

/// Metres by which an end may miss the nearest street before the route says why.
constexpr double kWorthTelling = 0.5;

/// Only those of the signs have ids, from 1.
Rules rules_for_trips(const osm::RoadMap& map, const RouteSigns& signs,
                      std::optional<UTurns> u_turns) {
  std::vector<Regulation> regulations = map.regulations;
  for (Regulation& each : regulations) each.id = 0;
  const std::string no_access(osm::sign_for("vehicle", map.traveller));
  for (std::size_t index = 0; index < map.closed.size(); ++index) {
    if (!map.closed[index]) continue;
    regulations.push_back(Regulation::closure(map.graph, LinkId(index), no_access));
  }
  // These come last, so that a move which the map forbids too is put down to the map.
  for (std::int64_t id = 0; const Regulation& each : signs.regulations)
    regulations.emplace_back(each).id = ++id;
  return {map.graph, regulations, map.catalogue, map.traveller,
          u_turns.value_or(osm::has_motor(map.traveller) ? UTurns::kJunctions : map.u_turns)};
}

/// Those that leave the streets around either link for somewhere else.
std::vector<std::string> ferries_from(const osm::RoadMap& map, const LinkGrid& streets, LinkId one,
                                      LinkId other) {
  const std::vector<NodeId> part_of = connected_parts(map.graph, [](LinkId) { return true; });
  const auto part = [&](LinkId link) { return part_of[map.graph.link(link).to.index()]; };
  std::vector<std::string> names;
  for (const auto& [name, course] : map.ferries) {
    std::set<NodeId> served;
    for (const LatLng place : course) {
      for (const LinkId link :
           streets.near(map.graph.plane().project(place), TripSearch::kOffTheMap))
        served.insert(part(link));
    }
    if (served.size() > 1 && (served.contains(part(one)) || served.contains(part(other))))
      names.push_back(name);
  }
  return names;
}

}  // namespace

RouteFinder::RouteFinder(osm::RoadMap map, std::optional<UTurns> u_turns, const SignSource& signs)
    : map_(std::move(map)),
      streets_(map_.graph),
      signs_(signs ? signs(map_) : RouteSigns()),
      rules_(rules_for_trips(map_, signs_, u_turns)),
      search_(map_, streets_, rules_),
      review_(map_, rules_, search_) {}

std::vector<StreetPoint> RouteFinder::nearest_points(LatLng place) const {
  std::vector<StreetPoint> points =
      search_.points_near(map_.graph.plane().project(place), Heed::kNothing);
  if (!points.empty()) return points;
  const LatLng middle = map_.graph.plane().unproject({});
  throw Error(formatted("{},{} is off the map: no street for a {} is within {} m of it", place.lat,
                        place.lng, name_of(map_.traveller), TripSearch::kOffTheMap),
              formatted("Give the latitude first; this map lies about {:.4f},{:.4f}", middle.lat,
                        middle.lng));
}

Json RouteFinder::position_of(Vec2 point) const {
  return coordinates_of(map_.graph.plane().unproject(point));
}

Json RouteFinder::describe(std::span<const BlockedMove> moves) const {
  const Graph& graph = map_.graph;
  Json rules = Json::array();
  NodeId end_of_closure;
  for (const auto& [arrival, link, rule] : moves) {
    const bool is_turn = rule != nullptr ? rule->is_turn() : !!arrival;
    const std::pair move(is_turn ? arrival : LinkId(), link);
    const std::int64_t sign = rule != nullptr ? rule->regulation->id : 0;
    const auto reason = map_.reasons.find(move);
    std::string why = reason == map_.reasons.end() ? "" : reason->second;
    if (sign > 0) why = signs_.names[sign - 1];
    std::string category(osm::sign_for("vehicle", map_.traveller));
    if (rule != nullptr) category = rule->regulation->category;
    const NodeId node = graph.link(link).from;
    // A street that is closed all along counts once.
    const bool goes_on = !is_turn && node == end_of_closure && rules.back()["rule"] == why;
    end_of_closure = is_turn ? NodeId() : graph.link(link).to;
    if (goes_on) continue;
    rules.push_back(
        {{"category", category},
         {"source", sign > 0 ? "signs" : "map"},
         {"rule", why},
         {"move", is_turn
                      ? name_of(manoeuvre_between(
                            graph, rule != nullptr ? rule->regulation->approach() : arrival, link))
                      : "entry"},
         {"street", map_.street_of(link)},
         {"junction", graph.name(node)},
         {"location", coordinates_of(graph.nodes()[node].location)}});
  }
  return rules;
}

std::string RouteFinder::obstacles(std::span<const StreetPoint> starts,
                                   std::span<const StreetPoint> goals, RouteCost cost) const {
  const std::string_view traveller = name_of(map_.traveller);
  const std::optional<Trip> direct = search_.shortest(starts, goals, cost, Heed::kNothing);
  if (!direct) {
    const std::vector<std::string> ferries =
        ferries_from(map_, streets_, starts[0].link, goals[0].link);
    return formatted("no street for a {} joins the two places on this map{}", traveller,
                     ferries.empty() ? "" : ", and routes do not take " + joined(ferries, " or "));
  }
  std::vector<BlockedMove> moves;
  for (const std::optional<BlockedMove>& move : review_.blocked_moves(*direct)) {
    if (move) moves.push_back(*move);
  }
  std::vector<std::string> rules;
  for (const Json& rule : describe(moves)) {
    const std::string why = rule["rule"];
    rules.push_back(formatted("{} at {},{}{}", rule["category"].get<std::string>(),
                              json_text(rule["location"][1]), json_text(rule["location"][0]),
                              why.empty() ? "" : " (" + why + ")"));
  }
  if (rules.empty()) rules.emplace_back("a street that is only for traffic that ends there");
  return formatted("there is no legal way for a {}. The direct one is barred by {}", traveller,
                   joined(rules, "; "));
}

Json RouteFinder::detours_of(const Trip& trip, RouteCost cost) const {
  Json detours = Json::array();
  const Trip direct = search_
                          .shortest(search_.both_ways(trip.start), search_.both_ways(trip.goal),
                                    cost, Heed::kNothing)
                          .value_or(trip);
  for (const TripDetour& detour : review_.detours(trip, direct)) {
    detours.push_back({{"leaves", position_of(detour.leaves)},
                       {"rejoins", position_of(detour.rejoins)},
                       {"extra_metres", rounded(detour.extra_metres, 1)},
                       {"rules", describe(detour.blocked)}});
  }
  return detours;
}

Json RouteFinder::u_turns_of(const Trip& trip) const {
  const Graph& graph = map_.graph;
  Json turns = Json::array();
  for (const auto [in, out] : trip.links | std::views::pairwise) {
    if (out != graph.reverse(in)) continue;
    const NodeId node = graph.link(in).to;
    turns.push_back({{"street", map_.street_of(in)},
                     {"junction", graph.name(node)},
                     {"location", coordinates_of(graph.nodes()[node].location)}});
  }
  return turns;
}

Json RouteFinder::not_applied(const Trip& trip, std::span<const Vec2> line) const {
  Json rules = Json::array();
  std::set<const osm::RoadMap::NotApplied*, decltype([](const auto* a, const auto* b) {
             return std::tie(a->object, a->tag) < std::tie(b->object, b->tag);
           })>
      told;
  for (const LinkId link : trip.links) {
    const auto [first, last] = map_.not_applied.equal_range(link);
    for (const auto& rule : std::ranges::subrange(first, last) | std::views::values) {
      if (!told.insert(&rule).second) continue;
      rules.push_back({{"source", "map"},
                       {"rule", rule.tag.empty() ? rule.object : rule.object + ": " + rule.tag},
                       {"reason", rule.reason},
                       {"location", position_of(search_.lines().end_of(link))}});
    }
  }
  for (const RouteSigns::Unheeded& sign : signs_.unheeded) {
    const auto is_near = [&](Vec2 point) {
      return (point - sign.position.value_or(point)).length() <= TripSearch::kOffTheMap;
    };
    if (std::ranges::none_of(line, is_near)) continue;
    rules.push_back({{"source", "signs"},
                     {"rule", formatted("{} {}", sign.category, sign.name)},
                     {"reason", sign.reason()},
                     {"location", sign.position ? position_of(*sign.position) : Json()}});
  }
  return rules;
}

std::string RouteFinder::geojson(LatLng from, LatLng to, RouteCost cost) const {
  const LocalPlane& plane = map_.graph.plane();
  const std::vector<StreetPoint> nearest_starts = nearest_points(from);
  const std::vector<StreetPoint> nearest_goals = nearest_points(to);
  const std::optional<Trip> trip =
      search_.shortest(search_.points_near(plane.project(from), Heed::kRules),
                       search_.points_near(plane.project(to), Heed::kRules), cost, Heed::kRules);
  if (!trip) {
    throw Error(obstacles(nearest_starts, nearest_goals, cost),
                "Choose other places, or take a larger area");
  }

  const std::vector<Vec2> line = review_.line_of(*trip);
  Json coordinates = Json::array();
  for (const Vec2 point : line) coordinates.push_back(position_of(point));
  const double metres = review_.metres_along(*trip).back();
  Json properties{{"traveller", name_of(map_.traveller)},
                  {"metres", rounded(metres, 1)},
                  {"moves", metres > 0 ? trip->links.size() : 0},
                  {"metres_from_start", rounded(trip->start.distance, 1)},
                  {"metres_from_goal", rounded(trip->goal.distance, 1)},
                  {"detours", detours_of(*trip, cost)},
                  {"u_turns", u_turns_of(*trip)},
                  {"not_applied", not_applied(*trip, line)}};
  if (map_.size && osm::has_motor(map_.traveller)) {
    const auto& [height, width, length, weight, axle_load] = *map_.size;
    properties["vehicle"] = {{"height", height},
                             {"width", width},
                             {"length", length},
                             {"weight", weight},
                             {"axle_load", axle_load}};
  }

  std::vector<std::string> warnings = signs_.warnings;
  for (const Json& rule : properties["not_applied"]) {
    if (rule["source"] != "map") continue;
    warnings.push_back(formatted("{} is not applied: {}.", excerpt(rule["rule"].get<std::string>()),
                                 rule["reason"].get<std::string>()));
  }
  if (trip->start.distance + trip->goal.distance >
      nearest_starts[0].distance + nearest_goals[0].distance + kWorthTelling) {
    const std::string why = obstacles(nearest_starts, nearest_goals, cost);
    properties["nearer_streets"] = why;
    warnings.push_back(
        formatted("The route starts {:.0f} m and ends {:.0f} m from the places given. By the "
                  "nearest streets, {}.",
                  trip->start.distance, trip->goal.distance, why));
  }
  Json members{{"format", kWatchFormatVersion}, {"warnings", warnings}};
  if (!map_.credit.empty()) members["credit"] = map_.credit;
  return geojson_text(members, Json::array({feature("LineString", coordinates, properties)}));
}

}  // namespace rulenav
