#include "rulenav/recording/detail/watched_drives.h"

#include "rulenav/core/version.h"
#include "rulenav/recording/detail/watch_folder.h"

namespace rulenav {
namespace {

/// Metres within which two drives' signs are one: at least, and at most.
constexpr double kNearestStranger = 3;
constexpr double kFarthestSelf = 20;

/// Metres, with what an unsure clock adds.
double spread_of(const Finding& sign) {
  double spread = sign.error;
  for (const LatLng other : std::views::keys(sign.other_places))
    spread = std::max(spread, LocalPlane(sign.location.value_or(other)).project(other).length());
  return spread;
}

Finding finding_in(const JsonValue& feature, bool is_on_earth, const Catalogue& catalogue) {
  const JsonValue own = feature.at("properties");
  const auto number = [&](std::string_view key, double otherwise) {
    return own.find(key) ? own.at(key).number() : otherwise;
  };
  Finding sign;
  sign.category = &category_named(own.at("category"), catalogue);
  sign.probability = number("probability", 1);
  sign.best.plate = own.find("plate") && own.at("plate").boolean();
  sign.error = std::clamp(number("error", 0), 0.0, 1e4);
  sign.is_accepted = own.find("review") && folded(own.at("review").text()) == "accepted";
  const auto geometry = feature.find("geometry");
  if (!geometry) return sign;
  sign.compass = Heading(own.at("facing").number());
  if (!is_on_earth) {
    sign.stand = RecordedSign::Stand{.position = {number("x", 0), number("y", 0)}};
    return sign;
  }
  sign.location = location_in(geometry->at("coordinates"));
  if (const auto others = own.find("other_places")) {
    for (const JsonValue& other : others->items())
      sign.other_places.emplace_back(location_in(other), Heading(other.items().back().number()));
  }
  return sign;
}

class DriveJoiner {
 public:
  explicit DriveJoiner(const Catalogue& catalogue) : catalogue_(&catalogue) {}

  /// One that is `alone` goes by its recording's name, and otherwise by its own.
  void add(const fs::path& path, bool alone) {
    const bool is_folder = fs::is_directory(path);
    const auto if_there = [&](std::string_view name, const auto& read) {
      if (is_folder && fs::exists(path / name)) read(read_text(path / name));
    };
    std::map<std::string, std::string> pictures;
    if_there(kPicturesFile, [&](const TextFile& file) {
      if (trimmed(file.text).empty()) return;
      for_each_record(file, [&](const JsonValue& line) {
        line.check_format_up_to(kSignPicturesFormatVersion);
        if (line.at("picture").text().starts_with("data:image/jpeg;"))
          pictures[line.at("sign").id()] = line.at("picture").text();
      });
    });
    with_json(read_text(is_folder ? path / kSignsFile : path), [&](const JsonValue& root) {
      const auto recording = root.find("recording");
      add_head(root, alone && recording ? recording->at("name").text()
                                        : fs::weakly_canonical(path).filename().string());
      for (const JsonValue& feature : root.at("features").items()) {
        WatchedSign own{finding_in(feature, drives.positions == "wgs84", *catalogue_),
                        feature.raw(),
                        {drives.names.size() - 1}};
        if (const auto id = feature.at("properties").find("id"); id && pictures.contains(id->id()))
          own.pictures = {std::move(pictures[id->id()])};
        add_sign(std::move(own));
      }
    });
    if_there(kTrackFile, [&](const TextFile& file) {
      with_json(file, std::bind_front(&DriveJoiner::add_track, this));
    });
    if_there(kComparisonFile, [&](const TextFile& file) {
      with_json(file, std::bind_front(&DriveJoiner::add_rules, this));
    });
  }

  WatchedDrives drives;

 private:
  void add_head(const JsonValue& root, const std::string& name) {
    root.check_format_up_to(kWatchFormatVersion);
    const std::string positions = root.find("positions") ? root.at("positions").text() : "wgs84";
    if (!drives.names.empty() && (positions != "wgs84" || drives.positions != "wgs84"))
      root.source().fail("drives cannot be joined unless all have a place on Earth",
                         "Review each alone");
    drives.positions = positions;
    drives.names.push_back(name);
    if (const auto own = root.find("traveller"); own && !drives.traveller)
      drives.traveller = parse_named<Traveller>(own->text(), own->source());
    if (const auto complete = root.find("complete"); complete && !complete->boolean())
      drives.warnings.push_back(name + " is from only part of its recording.");
    if (const auto warnings = root.find("warnings")) {
      for (const JsonValue& each : warnings->items())
        drives.warnings.push_back(name + ": " + each.text());
    }
  }

  /// The nearest that another drive saw, and that this one could be.
  WatchedSign* twin_of(const WatchedSign& own, Vec2 point) {
    WatchedSign* twin = nullptr;
    double least = kFarthestSelf;
    for (const auto& [index, there] : grid_.near(point, kFarthestSelf)) {
      WatchedSign& other = drives.signs[index];
      const double apart = (there - point).length();
      if (apart >= std::min(least, kNearestStranger + 2 * std::hypot(spread_of(own.sign),
                                                                     spread_of(other.sign))) ||
          other.drives.back() == own.drives.back() || !look_alike(own.sign, other.sign))
        continue;
      least = apart;
      twin = &other;
    }
    return twin;
  }

  void add_sign(WatchedSign own) {
    if (own.sign.location) {
      if (!plane_) plane_.emplace(*own.sign.location);
      const Vec2 point = plane_->project(*own.sign.location);
      if (WatchedSign* twin = twin_of(own, point)) {
        join(*twin, std::move(own));
        return;
      }
      grid_.add(point, {drives.signs.size(), point});
    }
    drives.signs.push_back(std::move(own));
  }

  static void join(WatchedSign& into, WatchedSign other) {
    const bool has_plate = into.sign.has_plate() || other.sign.has_plate();
    const double probability = std::max(into.sign.probability, other.sign.probability);
    const auto rank = [](const Finding& sign) {
      return std::pair(!sign.is_accepted, spread_of(sign));
    };
    if (rank(other.sign) < rank(into.sign)) {
      into.sign = std::move(other.sign);
      into.feature = std::move(other.feature);
    }
    into.sign.best.plate = has_plate;
    into.sign.probability = probability;
    into.drives.append_range(other.drives);
    into.pictures.append_range(other.pictures);
  }

  void add_track(const JsonValue& root) {
    for (const JsonValue& feature : root.at("features").items()) {
      std::vector<LatLng>& track = drives.tracks.emplace_back();
      for (const JsonValue& point : feature.at("geometry").at("coordinates").items())
        track.push_back(location_in(point));
    }
  }

  void add_rules(const JsonValue& root) {
    for (const JsonValue& feature : root.at("features").items()) {
      const JsonValue own = feature.at("properties");
      if (own.find("sign") || !told_.insert(own.raw().dump()).second) continue;
      const LatLng at = location_in(feature.at("geometry").at("coordinates"));
      Json& rule = drives.unsigned_rules.emplace_back(Json{{"lat", at.lat}, {"lng", at.lng}});
      for (const char* key : {"verdict", "category", "street", "move", "rule", "junction"})
        rule[key] = own.find(key) ? own.at(key).text() : "";
    }
  }

  const Catalogue* catalogue_;
  std::optional<LocalPlane> plane_;
  PointGrid<std::pair<std::size_t, Vec2>> grid_;
  std::set<std::string> told_;
};

}  // namespace

LatLng location_in(const JsonValue& coordinates) {
  const std::vector<JsonValue> numbers = coordinates.items();
  if (numbers.size() < 2 || std::abs(numbers[0].number()) > 180 ||
      std::abs(numbers[1].number()) > 90)
    coordinates.source().fail("this is no point on Earth", "Give its longitude and latitude");
  return {numbers[1].number(), numbers[0].number()};
}

const Category& category_named(const JsonValue& name, const Catalogue& catalogue) {
  const Category* category = catalogue.find(folded(name.text()));
  if (category == nullptr) category = catalogue.find(name.text());
  if (category == nullptr)
    name.source().fail("unknown category " + excerpt(name.text()), "`rulenav rules` lists them");
  return *category;
}

WatchedDrives read_watched_drives(std::span<const fs::path> paths, const Catalogue& catalogue) {
  DriveJoiner joiner(catalogue);
  for (const fs::path& path : paths) joiner.add(path, paths.size() == 1);
  return std::move(joiner.drives);
}

}  // namespace rulenav
