#pragma once

#include "rulenav/recording/detail/comparison.h"
#include "rulenav/recording/detail/timeline.h"

namespace rulenav {

inline constexpr std::string_view kSignsFile = "signs.geojson";
inline constexpr std::string_view kComparisonFile = "comparison.geojson";
inline constexpr std::string_view kTrackFile = "track.geojson";
inline constexpr std::string_view kTimelineFile = "timeline.jsonl";
inline constexpr std::string_view kSheetFile = "signs.jpg";
inline constexpr std::string_view kPicturesFile = "pictures.jsonl";

/// The folder that `watch` writes. All that it is given must outlive it.
class WatchFolder {
 public:
  /// Refuses one with files that `watch` did not write or that were edited since, or with another
  /// recording's.
  WatchFolder(const WatchOptions& options, const CameraRecording& recording,
              const Localisation& where, const osm::RoadMap* map, Traveller traveller);

  fs::path readings() const { return folder_ / "readings.jsonl"; }
  /// Places a sign on Earth and on the map.
  void interpret(Finding& sign) const;
  /// `until` is the time up to which the recording was read, unless that is all of it. It fills in
  /// the summary's counts of signs and its comparison.
  void write(std::vector<Finding> passes, std::vector<Gap> gaps, std::optional<double> until,
             WatchSummary& summary) const;

 private:
  Json sign_feature(const Finding& sign) const;
  void write_comparison(std::span<const Finding> signs, const Json& members, double until,
                        WatchSummary& summary) const;

  fs::path folder_;
  FolderLock lock_;
  const CameraRecording* recording_;
  const Localisation* where_;
  Traveller traveller_;
  std::string name_;
  std::string_view credit_;
  std::optional<MapComparison> comparison_;
};

}  // namespace rulenav
