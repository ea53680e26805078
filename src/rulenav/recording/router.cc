#include "rulenav/recording/router.h"

#include "rulenav/core/version.h"
#include "rulenav/recording/detail/watched_drives.h"

namespace rulenav {
namespace {

class RouteSignReader {
 public:
  RouteSignReader(const osm::RoadMap& map, double risk)
      : map_(&map), streets_(map.graph), known_(map.rules()), risk_(risk) {}

  void add_file(const fs::path& file) {
    with_json(read_text(file), [&](const JsonValue& root) {
      root.check_format_up_to(kWatchFormatVersion);
      if (const auto positions = root.find("positions");
          positions && positions->text() != "wgs84") {
        positions->source().fail(
            "these signs have no place on Earth",
            "Watch the recording again, with --origin or with poses that have lat and lng");
      }
      if (const auto complete = root.find("complete"); complete && !complete->boolean())
        signs.warnings.push_back(
            formatted("{} is from only part of its recording.", file.string()));
      for (std::size_t number = 0; const JsonValue& entry : root.at("features").items())
        add_sign(entry, ++number);
    });
  }

  RouteSigns signs;

 private:
  /// A closure with a plate, where the map lets destination traffic in, says just that.
  bool spares_local_traffic(const JsonValue& properties, const Category& category,
                            LinkId link) const {
    const auto plate = properties.find("plate");
    return category.closes_link && plate && plate->boolean() && !map_->destination_only.empty() &&
           map_->destination_only[link.index()];
  }

  void add_sign(const JsonValue& entry, std::size_t number) {
    const Graph& graph = map_->graph;
    const JsonValue own = entry.at("properties");
    const Category& category = category_named(own.at("category"), map_->catalogue);
    const auto chance = [&](std::string_view key, double otherwise) {
      return own.find(key) ? own.at(key).number() : otherwise;
    };
    if (!category.restricts(map_->traveller) ||
        std::max(chance("probability", 1), chance("risk", 0)) < risk_)
      return;
    const auto id = own.find("id");
    const std::string name =
        formatted("sign {} of {}", id ? id->id() : std::to_string(number), entry.source().file);
    const std::optional<Vec2> position =
        entry.find("geometry").transform([&](const JsonValue& geometry) {
          return graph.plane().project(location_in(geometry.at("coordinates")));
        });
    const auto match = position ? match_sign(streets_, known_.mask(), category, *position,
                                             Heading(own.at("facing").number()))
                                : std::nullopt;
    if (!match) {
      signs.unheeded.push_back({name, category.name, position});
      signs.warnings.push_back(formatted("The {} {} is not heeded: {}.", category.name, name,
                                         signs.unheeded.back().reason()));
      return;
    }
    if (match->is_known || spares_local_traffic(own, category, match->regulation.links[0])) return;
    signs.regulations.push_back(match->regulation);
    signs.regulations.back().category = category.name;
    signs.names.push_back(name);
  }

  const osm::RoadMap* map_;
  StreetPlan streets_;
  Rules known_;
  double risk_;
};

RouteSigns read_route_signs(std::span<const fs::path> files, double risk, const osm::RoadMap& map) {
  if (files.empty()) return {};
  RouteSignReader reader(map, risk);
  for (const fs::path& file : files)
    reader.add_file(fs::is_directory(file) ? file / "signs.geojson" : file);
  return std::move(reader.signs);
}

}  // namespace

Router::Router(osm::RoadMap map, std::span<const fs::path> signs, double risk,
               std::optional<UTurns> u_turns)
    : RouteFinder(std::move(map), u_turns, std::bind_front(read_route_signs, signs, risk)) {}

}  // namespace rulenav
