// What would mend a map, in OpenStreetMap's terms. Nothing here uploads.

#pragma once

#include <set>

#include "rulenav/osm/road_map.h"

namespace rulenav::osm {

/// No way is split, since a split must also mend the bus routes and other relations that an extract
/// may lack. Where one is needed, a note says so.
struct Edit {
  std::map<OsmId, Tags::Entries> tags;  ///< To set, by way.
  std::vector<Relation> restrictions;   ///< New ones, without ids.
  std::set<std::string> notes;          ///< What a mapper must check first.

  bool is_empty() const { return tags.empty() && restrictions.empty(); }
  /// Such as "w12: oneway=yes". Equal edits have equal lines.
  std::vector<std::string> lines() const;
};

/// Makes an editable map forbid what a sign's regulation does. `known` has the map's own rules.
Edit edit_for(const RoadMap& map, const MoveMask& known, const Category& category,
              const Regulation& regulation);

struct JosmFile {
  std::string text;
  bool has_versions = false;
};

/// An .osm file of the objects that the edits touch, with the changes marked as JOSM marks them and
/// the notes as `fixme` tags. JOSM warns before it uploads edits that are not `checked`, and
/// refuses if the extract has no versions.
JosmFile josm_file(const Extract& extract, std::span<const Edit> edits, bool checked);

}  // namespace rulenav::osm
