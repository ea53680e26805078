#pragma once

#include "rulenav/core/json.h"
#include "rulenav/routing/detours.h"
#include "rulenav/routing/route_signs.h"

namespace rulenav {

/// Finds legal ways by a map's rules, and by any signs that add to them. Safe to share between
/// threads.
class RouteFinder {
 public:
  using SignSource = std::function<RouteSigns(const osm::RoadMap& map)>;

  /// Without `u_turns`, cars and lorries turn round at junctions, and others as the map says.
  explicit RouteFinder(osm::RoadMap map, std::optional<UTurns> u_turns = {},
                       const SignSource& signs = {});
  RouteFinder(const RouteFinder&) = delete;
  RouteFinder& operator=(const RouteFinder&) = delete;

  /// The path and its detours. Refuses a coordinate off the map, and throws an Error that names the
  /// rules in the way if there is no legal one.
  std::string geojson(LatLng from, LatLng to, RouteCost cost = RouteCost::kMetres) const;

  const Graph& graph() const { return map_.graph; }
  const Rules& rules() const { return rules_; }
  /// Of restrictions that it could not heed, and of recordings that were not read whole.
  const std::vector<std::string>& warnings() const { return signs_.warnings; }

 private:
  /// The points of the nearest street, whether or not it is open.
  std::vector<StreetPoint> nearest_points(LatLng place) const;
  Json position_of(Vec2 point) const;
  Json describe(std::span<const BlockedMove> moves) const;
  /// Why the nearest streets cannot be joined, as a sentence without its full stop.
  std::string obstacles(std::span<const StreetPoint> starts, std::span<const StreetPoint> goals,
                        RouteCost cost) const;
  Json detours_of(const Trip& trip, RouteCost cost) const;
  Json u_turns_of(const Trip& trip) const;
  Json not_applied(const Trip& trip, std::span<const Vec2> line) const;

  osm::RoadMap map_;
  LinkGrid streets_;
  RouteSigns signs_;
  Rules rules_;
  TripSearch search_;
  TripReview review_;
};

}  // namespace rulenav
