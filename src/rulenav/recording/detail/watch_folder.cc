#include "rulenav/recording/detail/watch_folder.h"

#include "rulenav/camera/jpeg.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/recording/detail/sign_sheet.h"
#include "rulenav/routing/geojson.h"

namespace rulenav {
namespace {

std::string disagreement_text(const Json& entry) {
  const Json& own = entry["properties"];
  std::string text =
      formatted("{}: {}", own["verdict"].get<std::string>(), own["category"].get<std::string>());
  if (own.contains("sign")) text += formatted(" (sign {})", json_text(own["sign"]));
  if (own.contains("move")) text += ", " + own["move"].get<std::string>();
  if (!own.value("street", "").empty()) text += ", " + excerpt(own["street"].get<std::string>());
  if (const Json& point = entry["geometry"]; !point.is_null())
    text += formatted(" at {},{}", json_text(point["coordinates"][1]),
                      json_text(point["coordinates"][0]));
  return text;
}

}  // namespace

WatchFolder::WatchFolder(const WatchOptions& options, const CameraRecording& recording,
                         const Localisation& where, const osm::RoadMap* map, Traveller traveller)
    : folder_(options.out),
      lock_(folder_),
      recording_(&recording),
      where_(&where),
      traveller_(traveller),
      name_(fs::weakly_canonical(options.source).filename()) {
  if (same_place(options.source, folder_))
    Source{folder_}.fail("this is the recording's own folder", "Choose another --out");
  for (const auto name :
       {kSignsFile, kComparisonFile, kTrackFile, kTimelineFile, kSheetFile, kPicturesFile})
    check_replaceable(folder_ / name);
  // It is only a cache, so even a damaged one is ours to replace.
  refuse_stranger(readings(), [](std::string_view start) {
    return start.contains(R"("readings_of":)") || start.contains(R"(],"check":")");
  });
  if (!options.overwrite && has_signature(folder_ / kSignsFile, json_with({"recording"})) &&
      !has_signature(folder_ / kSignsFile, containing(recording.fingerprint))) {
    Source{folder_}.fail(
        "it holds the signs of another recording, or of this one before it changed",
        "Choose another --out, or give --overwrite");
  }
  if (map == nullptr) return;
  comparison_.emplace(*map);
  credit_ = map->credit;
}

void WatchFolder::interpret(Finding& sign) const {
  locate(sign, *where_);
  if (comparison_) {
    comparison_->place(sign);
    if (comparison_->is_for_a_street_beside(sign, point_at(where_->points, sign.best_time).link))
      return;
  }
  rulenav::interpret(sign, *where_, traveller_);
}

Json WatchFolder::sign_feature(const Finding& sign) const {
  Json properties{{"id", sign.id},
                  {"category", sign.category->name},
                  {"probability", rounded(sign.probability, 3)},
                  {"facing", sign.stand ? Json(std::lround(sign.compass.degrees()) % 360) : Json()},
                  {"frames", sign.frames},
                  {"restricts", sign.category->restricts(traveller_)},
                  {"risk", rounded(sign.risk(traveller_), 3)},
                  {"plate", sign.has_plate()},
                  {"first_time", rounded(sign.first_time, 3)},
                  {"last_time", rounded(sign.last_time, 3)},
                  {"best_frame", sign.best_frame},
                  {"bearing", std::lround(std::remainder(sign.best.bearing, 360))}};
  for (const auto& [location, facing] : sign.other_places)
    properties["other_places"].push_back(
        {location.lng, location.lat, std::lround(facing.degrees())});
  for (const auto& [category, chance] : sign.odds) {
    if (chance >= 0.05) properties["odds"][name_or_unknown(category)] = rounded(chance, 2);
  }
  if (!sign.file.empty()) properties["file"] = sign.file;
  Json coordinates;
  if (sign.stand) {
    coordinates = {rounded(sign.stand->position.x, 2), rounded(sign.stand->position.y, 2)};
    properties.update({{"x", coordinates[0]},
                       {"y", coordinates[1]},
                       {"error", rounded(sign.error, 2)},
                       {"error_from_track", rounded(sign.stand->error, 2)}});
  }
  if (comparison_ && sign.category->restricts(traveller_))
    properties.update(comparison_->describe(sign));
  return feature("Point", sign.location ? coordinates_of(*sign.location) : coordinates, properties);
}

void WatchFolder::write_comparison(std::span<const Finding> signs, const Json& members,
                                   double until, WatchSummary& summary) const {
  const auto seen = where_->points | std::views::filter([&](const TrackPoint& point) {
                      return point.pose.time >= recording_->start && point.pose.time <= until;
                    }) |
                    std::ranges::to<std::vector>();
  if (seen.size() < 2) {
    remove_output(folder_ / kTrackFile);
  } else {
    Json line = Json::array();
    for (const TrackPoint& point : seen) line.push_back(coordinates_of(point.location));
    write_output(folder_ / kTrackFile,
                 geojson_text(members, Json::array({feature("LineString", line, Json::object())})));
  }
  if (!comparison_) {
    remove_output(folder_ / kComparisonFile);
    return;
  }
  const Json entries = comparison_->features(signs, seen);
  summary.verdicts.clear();
  summary.disagreements.clear();
  for (const Json& entry : entries) {
    const std::string verdict = entry["properties"]["verdict"];
    ++summary.verdicts[verdict];
    if (verdict != "agrees") summary.disagreements.push_back(disagreement_text(entry));
  }
  write_output(folder_ / kComparisonFile, geojson_text(members, entries));
}

void WatchFolder::write(std::vector<Finding> passes, std::vector<Gap> gaps,
                        std::optional<double> until, WatchSummary& summary) const {
  const std::vector<Finding> signs = distinct_signs(passes);
  summary.signs = signs.size();
  summary.clock_offset = where_->clock_offset;
  summary.restrictions = std::ranges::count_if(
      signs, [&](const Finding& sign) { return sign.category->restricts(traveller_); });
  const double step = std::max(recording_->usual_step, 1e-3);
  const double end = std::max(recording_->end, until.value_or(recording_->start)) + step;
  if (until) gaps.push_back({*until, end, "it was not watched"});

  const char* without_location = where_->track.poses().empty() ? "none" : "odometry";
  Json members{{"format", kWatchFormatVersion},
               {"recording", {{"name", name_}, {"fingerprint", recording_->fingerprint}}},
               {"complete", !until && !summary.failure},
               {"positions", where_->points.empty() ? without_location : "wgs84"},
               {"time_unit", recording_->has_seconds ? "second" : "frame"},
               {"traveller", name_of(traveller_)},
               {"warnings", summary.warnings}};
  if (summary.failure) members["failure"] = summary.failure->what();
  if (where_->clock_offset) members["clock_offset"] = rounded(*where_->clock_offset, 1);
  if (where_->clock_error > 0) members["clock_error"] = rounded(where_->clock_error, 1);
  if (!credit_.empty()) members["credit"] = credit_;
  Json features = Json::array();
  std::string pictures;
  for (const Finding& sign : signs) {
    features.push_back(sign_feature(sign));
    pictures += json_text(Json{{"format", kSignPicturesFormatVersion},
                               {"sign", sign.id},
                               {"picture", jpeg_data_url(sign.picture)}}) +
                '\n';
  }

  write_output(folder_ / kTimelineFile, timeline_text(passes, gaps, recording_->start, end, step));
  write_comparison(signs, members, until.value_or(end), summary);
  write_output(folder_ / kSheetFile, encode_jpeg(sign_sheet(signs, traveller_)));
  write_output(folder_ / kPicturesFile, pictures);
  write_output(folder_ / kSignsFile, geojson_text(members, features));
}

}  // namespace rulenav
