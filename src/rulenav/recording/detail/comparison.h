#pragma once

#include <set>

#include "rulenav/recording/detail/findings.h"
#include "rulenav/streets/link_grid.h"

namespace rulenav {

/// Compares signs with a map's rules. The map must outlive it.
class MapComparison {
 public:
  explicit MapComparison(const osm::RoadMap& map);

  /// Sets the match of a restriction that has a location, and any reason to withhold its verdict.
  void place(Finding& sign) const;
  /// Whether it is surely for another street, which runs beside that link.
  bool is_for_a_street_beside(const Finding& sign, LinkId link) const;
  /// Its verdict, junction and move.
  Json describe(const Finding& sign) const;
  /// A GeoJSON feature for each restriction, and for each rule along the track that none bears out.
  Json features(std::span<const Finding> signs, std::span<const TrackPoint> track) const;
  const LinkGrid& streets() const { return streets_; }
  const MoveMask& known() const { return rules_.mask(); }

 private:
  /// The streets whose turn bans (true) or closures are accounted for.
  using Told = std::set<std::pair<bool, std::size_t>>;

  std::optional<SignMatch> match_at(const Finding& sign, Vec2 position, Heading facing,
                                    double error = kUsualSignError) const;
  std::string uncertainty_of(const Finding& sign, Vec2 position, const SignMatch& match) const;
  void add_unsigned_rules(LinkId arrival, const Trail& trail, Told& told, Json& all) const;
  /// With no approach, the links are closed.
  Json describe(LinkId approach, std::span<const LinkId> links) const;
  Json rule_feature(std::string_view verdict, const Rule& rule, LinkId link) const;

  const osm::RoadMap* map_;
  Rules rules_;
  /// With the streets that are for destination traffic closed too, as a sign with a plate may say.
  Rules rules_for_plates_;
  LinkGrid streets_;
  StreetPlan plan_;
};

}  // namespace rulenav
