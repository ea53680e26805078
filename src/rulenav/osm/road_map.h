#pragma once

#include <memory>

#include "rulenav/osm/network.h"
#include "rulenav/osm/profile.h"
#include "rulenav/rules/rules.h"

namespace rulenav::osm {

/// One traveller's streets and their rules, without episodes.
struct RoadMap {
  /// What may be a rule for the traveller, but could not be read.
  struct NotApplied {
    std::string object;  ///< Such as w123.
    std::string tag;
    std::string reason;
  };
  struct Ferry {
    std::string name;
    std::vector<LatLng> course;
  };

  Graph graph;
  Catalogue catalogue = Catalogue::built_in();
  Traveller traveller = Traveller::kCar;
  UTurns u_turns = UTurns::kAnywhere;
  std::vector<Regulation> regulations;
  std::string_view credit;
  /// By link, or empty. A street without access is closed only at its ways in, but one may not
  /// start or end within it either.
  std::vector<bool> closed;

  // From an extract only.
  std::optional<VehicleSize> size;
  std::vector<std::string> street_names;  ///< By link.
  /// Why a link is closed (with no first link), or a turn banned, such as "one-way street w123".
  std::map<std::pair<LinkId, LinkId>, std::string> reasons;
  /// By link: only a trip that begins or ends there may use it. No regulation says so.
  std::vector<bool> destination_only;
  /// The street's own points between the ends of a link.
  std::unordered_map<LinkId, std::vector<LatLng>> bends;
  /// For a link that only barriers close: where each stands, as a share of its length.
  std::multimap<LinkId, double> barriers;
  std::multimap<LinkId, NotApplied> not_applied;
  std::vector<Ferry> ferries;

  // From `read_editable_map` only.
  std::shared_ptr<const Extract> extract;
  std::vector<Network::Origin> origins;  ///< By link.

  /// They point into the graph.
  Rules rules() const { return {graph, regulations, catalogue, traveller, u_turns}; }
  std::string street_of(LinkId link) const {
    return street_names.empty() ? "" : street_names[link.index()];
  }
  /// Empty if it is not known.
  std::string reason_for(const Rule& rule, LinkId link) const;
};

/// From an extract, by default for a car of the default size.
RoadMap read_road_map(const fs::path& path, std::optional<Traveller> traveller = {},
                      std::optional<VehicleSize> size = {});

/// Likewise, with the ways and nodes that it was made of.
RoadMap read_editable_map(const fs::path& path, std::optional<Traveller> traveller = {});

/// The map's rules on another graph, whose nodes have the same names and places where it has them.
/// Warns of those that it lacks, and refuses a map that shares no node.
Rules rules_on(const Graph& graph, const RoadMap& map, const Source& source);

}  // namespace rulenav::osm
