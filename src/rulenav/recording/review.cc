#include "rulenav/recording/review.h"

#include "rulenav/core/version.h"
#include "rulenav/osm/edits.h"
#include "rulenav/recording/detail/comparison.h"
#include "rulenav/recording/detail/watched_drives.h"
#include "rulenav/routing/geojson.h"

namespace rulenav {
namespace {

/// Metres from a track or a sign within which streets are drawn.
constexpr double kStreetsShown = 120;
constexpr std::string_view kUnreadPlate =
    "a plate under the sign was not read, and may make an exception";

/// One thing to accept or reject.
struct Item {
  std::string verdict;
  std::vector<std::size_t> signs;
  osm::Edit edit;
  std::vector<LinkId> forbidden;
  bool is_proposed = false;
};

class Reviewer {
 public:
  Reviewer(WatchedDrives drives, const osm::RoadMap* map)
      : drives_(std::move(drives)),
        map_(map),
        traveller_(map != nullptr ? map->traveller : drives_.traveller.value_or(Traveller::kCar)) {
    if (map != nullptr && drives_.positions != "wgs84")
      throw Error("these signs have no place on Earth, and so none on a map", "Leave out --map");
    if (map_ != nullptr) {
      comparison_.emplace(*map_);
      plane_ = map_->graph.plane();
      for (const std::vector<LatLng>& track : drives_.tracks) {
        for (const auto& [from, to] : track | std::views::pairwise)
          legs_.add(plane_->project(from), {plane_->project(from), plane_->project(to)});
      }
    }
    for (std::size_t i = 0; i < drives_.signs.size(); ++i) judge(i);
    withhold_conflicts();
  }

  Review result() {
    Review review{page()};
    std::vector<osm::Edit> edits;
    bool checked = true;
    for (const Item& item : items_ | std::views::filter(&Item::is_proposed)) {
      checked = checked && std::ranges::any_of(item.signs, [&](std::size_t i) {
                  return drives_.signs[i].sign.is_accepted;
                });
      edits.push_back(item.edit);
      review.edits.push_back(joined(item.edit.lines(), "; "));
      review.maproulette_tasks += task_of(item);
    }
    if (edits.empty()) return review;
    osm::JosmFile file = osm::josm_file(*map_->extract, edits, checked);
    review.josm_file = std::move(file.text);
    if (!file.has_versions) {
      review.warnings.emplace_back(
          "The map has no versions, so JOSM will show the edits but not upload them. In Overpass, "
          "export it with `out meta`.");
    }
    return review;
  }

 private:
  void judge(std::size_t index) {
    auto& [sign, feature, drives, pictures] = drives_.signs[index];
    const bool restricts = sign.category->restricts(traveller_);
    Json& own = feature["properties"];
    own.update({{"id", index + 1},
                {"category", sign.category->name},
                {"restricts", restricts},
                {"probability", sign.probability},
                {"plate", sign.has_plate()}});
    // They may be of another map.
    for (const char* key : {"verdict", "junction", "junction_location", "move", "from", "to",
                            "street", "way", "move_probability", "uncertainty"})
      own.erase(key);
    Item item{restricts ? "not-compared" : "no-restriction", {index}};
    if (restricts && comparison_) {
      comparison_->place(sign);
      own.update(comparison_->describe(sign));
      item.verdict = own["verdict"];
    }
    if (sign.match) item.forbidden = sign.match->regulation.links;
    if (comparison_ && sign.match && map_->extract) {
      const Regulation& regulation = sign.match->regulation;
      if (item.verdict == "agrees" && regulation.extent != Extent::kTurn)
        borne_out_.insert(map_->origins[regulation.links.front().index()].way->id);
      if (!sign.match->is_known)
        item.edit = osm::edit_for(*map_, comparison_->known(), *sign.category, regulation);
    }
    if (sign.has_plate() && restricts) item.edit.notes.emplace(kUnreadPlate);
    item.is_proposed = !item.edit.is_empty() && item.verdict != "uncertain";
    if (!item.edit.tags.empty() && !sign.is_accepted && was_driven(item.forbidden.front())) {
      item.is_proposed = false;
      item.edit.notes.emplace("the track itself goes where the sign forbids");
    }
    if (item.is_proposed) {
      const auto [same, is_new] = by_edit_.try_emplace(item.edit.lines(), items_.size());
      if (!is_new) {
        items_[same->second].signs.push_back(index);
        items_[same->second].edit.notes.insert_range(item.edit.notes);
        return;
      }
    }
    items_.push_back(std::move(item));
  }

  /// Whether some track, as it was matched to the streets, goes over the link's middle and its way.
  bool was_driven(LinkId link) const {
    constexpr double kLongestLeg = 40;
    constexpr double kOffTheCentre = 5;
    const Graph& graph = map_->graph;
    return std::ranges::any_of(
        legs_.near(graph.position(graph.link(link).from), kLongestLeg), [&](const auto& leg) {
          const BesideLink from(graph, link, leg.first);
          const BesideLink to(graph, link, leg.second);
          return from.along <= from.length / 2 && to.along > to.length / 2 &&
                 std::max(std::abs(from.aside), std::abs(to.aside)) < kOffTheCentre;
        });
  }

  /// A way can run only one way, so signs that differ on it leave it to the mapper.
  void withhold_conflicts() {
    std::map<osm::OsmId, std::set<std::string>> directions;
    for (const osm::OsmId way : borne_out_) {
      if (const std::string_view own = map_->extract->highways().at(way).tags["oneway"];
          !own.empty())
        directions[way].emplace(own);
    }
    for (const Item& item : items_ | std::views::filter(&Item::is_proposed)) {
      for (const auto& [way, tags] : item.edit.tags) {
        if (tags.contains("oneway")) directions[way].insert(tags.at("oneway"));
      }
    }
    for (Item& item : items_) {
      for (const auto& [way, tags] : item.edit.tags) {
        if (!tags.contains("oneway") || directions[way].size() < 2) continue;
        item.is_proposed = false;
        item.edit.notes.insert(formatted("another sign has w{} running the other way", way));
      }
    }
  }

  /// A line of MapRoulette's GeoJSON, which begins with RFC 7464's separator.
  std::string task_of(const Item& item) const {
    const auto& [tags, restrictions, notes] = item.edit;
    const osm::OsmId way = tags.empty() ? restrictions[0].members[0].id : tags.begin()->first;
    Json features = Json::array();
    for (const std::size_t i : item.signs) {
      const WatchedSign& own = drives_.signs[i];
      features.push_back(feature("Point", own.feature["geometry"]["coordinates"],
                                 {{"@id", formatted("way/{}", way)},
                                  {"verdict", item.verdict},
                                  {"sign", own.sign.category->name},
                                  {"facing", own.sign.compass.degrees()},
                                  {"drives", own.drives.size()},
                                  {"edit", joined(item.edit.lines(), "; ")},
                                  {"check", joined(notes, "; ")}}));
    }
    return '\x1e' + json_text(Json{{"type", "FeatureCollection"}, {"features", features}}) + '\n';
  }

  /// In metres east and north, as the page has all its points.
  static Json point_of(Vec2 point) { return {rounded(point.x, 1), rounded(point.y, 1)}; }
  Json point_of(LatLng place) {
    if (!plane_) plane_.emplace(place);
    const Vec2 point = plane_->project(place);
    if (shown_.empty() || (point - shown_.back()).length() > kStreetsShown / 3)
      shown_.push_back(point);
    return point_of(point);
  }
  Json line_of(LinkId link) const {
    const Graph& graph = map_->graph;
    return Json::array({point_of(graph.position(graph.link(link).from)),
                        point_of(graph.position(graph.link(link).to))});
  }

  /// Each is its two ends, its name, and whether one may go only from the first to the second.
  Json streets() const {
    Json all = Json::array();
    if (!comparison_) return all;
    const Graph& graph = map_->graph;
    std::set<LinkId> links;
    for (const Vec2 point : shown_)
      links.insert_range(comparison_->streets().near(point, kStreetsShown));
    const auto is_open = [&](LinkId link) {
      return link && !comparison_->known().is_closed(graph, link);
    };
    for (const LinkId link : links) {
      const LinkId back = graph.reverse(link);
      if (back && std::pair(is_open(back), back) > std::pair(is_open(link), link)) continue;
      all.push_back(
          Json::array({line_of(link), map_->street_of(link), is_open(link) && !is_open(back)}));
    }
    return all;
  }

  Json page() {
    Json page{{"drives", drives_.names},
              {"warnings", drives_.warnings},
              {"head",
               {{"type", "FeatureCollection"},
                {"format", kWatchFormatVersion},
                {"positions", drives_.positions},
                {"traveller", name_of(traveller_)}}},
              {"signs", Json::array()},
              {"findings", Json::array()},
              {"tracks", Json::array()}};
    if (map_ != nullptr && !map_->credit.empty()) page["head"]["credit"] = map_->credit;
    for (WatchedSign& own : drives_.signs) {
      const Finding& sign = own.sign;
      const Json unless_on_earth = sign.stand ? point_of(sign.stand->position) : Json();
      page["signs"].push_back({{"feature", own.feature},
                               {"meaning", sign.category->meaning},
                               {"at", sign.location ? point_of(*sign.location) : unless_on_earth},
                               {"drives", own.drives},
                               {"pictures", std::move(own.pictures)}});
    }
    for (const Item& item : items_) {
      Json lines = Json::array();
      for (const LinkId link : item.forbidden) lines.push_back(line_of(link));
      page["findings"].push_back({{"verdict", item.verdict},
                                  {"signs", item.signs},
                                  {"edit", item.edit.lines()},
                                  {"is_proposed", item.is_proposed},
                                  {"notes", item.edit.notes},
                                  {"forbidden", lines}});
    }
    for (Json& rule : drives_.unsigned_rules) {
      rule.update({{"at", point_of(LatLng{rule["lat"], rule["lng"]})}, {"signs", Json::array()}});
      page["findings"].push_back(rule);
    }
    for (const std::vector<LatLng>& track : drives_.tracks) {
      Json& line = page["tracks"].emplace_back(Json::array());
      for (const LatLng place : track) line.push_back(point_of(place));
    }
    page["streets"] = streets();
    return page;
  }

  WatchedDrives drives_;
  const osm::RoadMap* map_;
  Traveller traveller_;
  std::optional<MapComparison> comparison_;
  std::optional<LocalPlane> plane_;
  PointGrid<std::pair<Vec2, Vec2>> legs_;  ///< Of the tracks.
  std::vector<Item> items_;
  std::map<std::vector<std::string>, std::size_t> by_edit_;
  std::set<osm::OsmId> borne_out_;  ///< Ways whose closure a sign agrees with.
  std::vector<Vec2> shown_;         ///< Streets are drawn about these.
};

}  // namespace

Review review(std::span<const fs::path> drives, const Catalogue& catalogue,
              const osm::RoadMap* map) {
  return Reviewer(read_watched_drives(drives, catalogue), map).result();
}

}  // namespace rulenav
