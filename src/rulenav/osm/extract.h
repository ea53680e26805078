#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "rulenav/core/error.h"
#include "rulenav/streets/geo.h"
#include "rulenav/streets/poi.h"

namespace rulenav::osm {

using OsmId = std::int64_t;

inline constexpr std::size_t kMaxMapNodes = 100'000'000;

/// For messages about an export that cannot be used.
inline constexpr std::string_view kOverpassRemedy =
    "Export ways with their nodes. In Overpass: (way[highway]({{bbox}}); "
    "relation[type=restriction]({{bbox}});); (._;>;); out;";

/// A key and its value.
using Tag = std::pair<const std::string, std::string>;

inline std::string text_of(const Tag& tag) { return tag.first + '=' + tag.second; }

class Tags {
 public:
  using Entries = std::map<std::string, std::string, std::less<>>;

  Tags() = default;
  explicit Tags(Entries entries) : entries_(std::move(entries)) {}

  /// Empty if there is no such key.
  std::string_view operator[](std::string_view key) const;
  /// Null if there is no such key.
  const Tag* find(std::string_view key) const;
  bool has_key_beginning(std::string_view start) const;
  const Entries& entries() const { return entries_; }
  bool operator==(const Tags&) const = default;

 private:
  Entries entries_;
};

/// The value of `highway`, or else "platform" or "pier". Empty for any other way.
std::string_view kind_of_way(const Tags& way);

struct Way {
  OsmId id = 0;
  Tags tags;
  std::vector<OsmId> nodes;

  bool operator==(const Way&) const = default;
};

struct Member {
  char type = 0;  ///< n, w or r.
  OsmId id = 0;
  std::string role;

  bool operator==(const Member&) const = default;
};

struct Relation {
  OsmId id = 0;
  Tags tags;
  std::vector<Member> members;

  bool operator==(const Relation&) const = default;
};

/// What matters to a traveller in an OpenStreetMap file.
class Extract {
 public:
  /// One that is `editable` keeps versions and the tags of all nodes too, as an editor needs them.
  explicit Extract(std::string file, bool editable = false)
      : source_{std::move(file)}, editable_(editable) {}

  /// Takes one line of osmium's OPL format.
  void add(std::string_view line);
  /// Each keeps only what matters. An object may come twice if it is the same.
  void add_node(OsmId id, LatLng location, Tags tags = {});
  void add_way(Way way);
  void add_relation(Relation relation);
  /// Of a node or a way, as the file spells it.
  void add_version(char type, OsmId id, std::string_view version);
  /// Call it after the last line. The order of the lines then makes no difference.
  void finish();

  const Source& source() const { return source_; }
  /// None for a node that was clipped off.
  std::optional<LatLng> location(OsmId node) const;
  const std::map<OsmId, Way>& highways() const { return highways_; }
  const std::map<OsmId, Relation>& restrictions() const { return restrictions_; }
  /// Boats and trains that carry travellers.
  const std::map<OsmId, Way>& ferries() const { return ferries_; }
  /// The nodes that may stop someone: with a barrier, an access key or a limit of size.
  const std::map<OsmId, Tags>& barriers() const { return barriers_; }
  const std::map<OsmId, Tags>& traffic_signs() const { return traffic_signs_; }
  /// Its landmarks. One that is drawn as an outline is at its middle.
  std::vector<Poi> pois() const;
  // Of an editable one.
  std::optional<int> version(char type, OsmId id) const;
  Tags tags_of_node(OsmId id) const;

 private:
  [[noreturn]] void fail_on_twin(char type, OsmId id) const;
  void add_outlines_of_squares();

  Source source_;
  bool editable_;
  std::vector<std::tuple<OsmId, int, char>> versions_;
  std::unordered_map<OsmId, Tags> node_tags_;
  std::vector<std::pair<OsmId, LatLng>> locations_;
  std::map<OsmId, Way> highways_;
  std::map<OsmId, Relation> restrictions_;
  std::map<OsmId, Way> ferries_;
  /// Until `finish`: multipolygons that are streets, and the ways that might be their outlines.
  std::map<OsmId, Relation> squares_;
  std::unordered_map<OsmId, std::vector<OsmId>> outlines_;
  std::map<OsmId, Tags> barriers_;
  std::map<OsmId, Tags> traffic_signs_;
  std::map<OsmId, Poi> poi_nodes_;
  std::map<OsmId, std::pair<Poi, std::vector<OsmId>>> poi_outlines_;
};

}  // namespace rulenav::osm
