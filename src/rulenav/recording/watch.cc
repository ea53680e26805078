#include "rulenav/recording/watch.h"

#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"
#include "rulenav/recording/detail/surveyor.h"
#include "rulenav/recording/detail/watch_folder.h"

namespace rulenav {
namespace {

RecordingOptions wanted_by(const WatchOptions& options) {
  RecordingOptions wanted = options.recording;
  wanted.wants_calibration = options.calibration.empty() && !options.fov;
  wanted.wants_poses = options.poses.empty();
  wanted.needs_mount = !options.mount.any();
  return wanted;
}

class WatchJob {
 public:
  WatchJob(const WatchOptions& options, const osm::RoadMap* map, const SignReader& reader,
           const Catalogue& catalogue, const WatchProgress& progress)
      : options_(&options),
        progress_(&progress),
        recording_(open_recording(options.source, wanted_by(options))),
        summary_{.warnings = recording_->warnings},
        traveller_(map != nullptr ? map->traveller : options.traveller.value_or(Traveller::kCar)),
        camera_(options, *recording_),
        where_(localise_if_calibrated(map)),
        folder_(options, *recording_, where_, map, traveller_),
        frames_(*recording_, options, camera_, reader,
                ReadingLog(
                    folder_.readings(),
                    fingerprint_of({reader.fingerprint(), catalogue.to_text(), program_version()}),
                    catalogue)),
        surveyor_(where_.track, {traveller_, frames_.step(), recording_->has_seconds,
                                 [this](Finding& sign) { folder_.interpret(sign); }}) {}

  WatchSummary run() {
    using Clock = std::chrono::steady_clock;
    auto next_save = Clock::now();
    for (std::vector<ReadFrame> batch; !(batch = frames_.next_batch(gaps_)).empty();) {
      for (const ReadFrame& frame : batch) surveyor_.add(frame);
      if (progress_->signs) progress_->signs(frames_.seen(), recording_->frames);
      if (const auto now = Clock::now(); now >= next_save) {
        save(false);
        // However many signs there are, saving takes a small share of the time.
        next_save =
            now + std::max<Clock::duration>(std::chrono::seconds(3), 50 * (Clock::now() - now));
      }
    }
    summary_.failure = frames_.failure();
    if (surveyor_.frames() == 0 && summary_.failure) throw Error(*summary_.failure);
    const bool broke_off = summary_.failure.has_value();
    if (!broke_off && surveyor_.unusable() == surveyor_.frames()) {
      const std::vector<Gap> gaps = surveyor_.gaps({});
      summary_.failure = Error(formatted("{}: no frame is of use{}", options_->source.string(),
                                         gaps.empty() ? "" : ": " + gaps.front().reason),
                               "Check the camera");
    }
    add_warnings();
    save(!broke_off);
    return summary_;
  }

 private:
  Localisation localise_if_calibrated(const osm::RoadMap* map) {
    const auto look_at_the_motion = [&]() -> std::vector<PictureStep> {
      if (!camera_.is_calibrated() || !recording_->has_seconds ||
          recording_->usual_step > kLongestPictureStep)
        return {};
      RecordingOptions only_frames = options_->recording;
      only_frames.wants_calibration = only_frames.wants_poses = only_frames.needs_mount = false;
      return picture_motion(*open_recording(options_->source, only_frames), camera_,
                            progress_->motion);
    };
    if (!camera_.is_calibrated() && (map != nullptr || !options_->poses.empty()))
      throw Error("signs cannot be placed without the camera's calibration",
                  "Give --calibration or --fov, or --lens 360 for panoramas");
    Localisation found =
        localise(*recording_, *options_, map, look_at_the_motion, summary_.warnings);
    if (found.track.poses().empty()) {
      summary_.warnings.emplace_back(
          "There are no poses that show the camera to move, so the signs are followed but cannot "
          "be placed. Give --poses.");
    } else if (!camera_.is_calibrated()) {
      summary_.warnings = {
          "The camera's calibration is unknown, so the signs are followed but cannot be placed. "
          "Give --calibration or --fov."};
      return {};
    }
    return found;
  }

  void add_warnings() {
    std::vector<std::string>& warnings = summary_.warnings;
    if (frames_.dropped() > 0) {
      warnings.push_back(
          formatted("About {:.0f} frames were dropped. The timeline says \"unknown\" where that "
                    "could hide a sign.",
                    frames_.dropped()));
    }
    if (surveyor_.unusable() > 0) {
      warnings.push_back(
          formatted("{} frames are of no use. The timeline says \"unknown\" there, and why.",
                    surveyor_.unusable()));
    }
    if (surveyor_.without_pose() > 0 && !where_.track.poses().empty()) {
      warnings.push_back(formatted(
          "{} of the {} frames that were read have no pose, so the signs in them are not placed.",
          surveyor_.without_pose(), surveyor_.frames()));
    }
  }

  void save(bool whole) {
    std::vector<Finding> passes = surveyor_.passes();
    summary_.frames = frames_.seen();
    summary_.frames_read = surveyor_.frames();
    std::vector<Gap> gaps = surveyor_.gaps(passes);
    gaps.append_range(gaps_);
    folder_.write(std::move(passes), std::move(gaps),
                  whole ? std::nullopt : std::optional(surveyor_.latest()), summary_);
  }

  const WatchOptions* options_;
  const WatchProgress* progress_;
  std::unique_ptr<CameraRecording> recording_;
  WatchSummary summary_;
  Traveller traveller_;
  RecordingCamera camera_;
  Localisation where_;
  WatchFolder folder_;
  FrameReader frames_;
  Surveyor surveyor_;
  std::vector<Gap> gaps_;  ///< Where frames are missing.
};

}  // namespace

WatchSummary watch(const WatchOptions& options, const SignReader& reader,
                   const Catalogue& catalogue, const osm::RoadMap* map,
                   const WatchProgress& progress) {
  return WatchJob(options, map, reader, catalogue, progress).run();
}

}  // namespace rulenav
