#include "rulenav/recording/watch.h"

#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"
#include "rulenav/mapping/camera_frame.h"
#include "rulenav/recording/calibration_file.h"
#include "rulenav/recording/detail/blind_spots.h"
#include "rulenav/recording/detail/headway.h"
#include "rulenav/recording/detail/sign_sheet.h"
#include "rulenav/recording/detail/watch_folder.h"

namespace rulenav {
namespace {

/// Degrees. It serves only to follow signs.
constexpr double kFovOfAnUnknownCamera = 70;
/// Where frames are read at least so often, a real sign is found in several.
constexpr double kDenseStep = 0.25;
constexpr std::size_t kFewestFindsIfDense = 3;
/// On the sheet: of restrictions, and of other signs.
constexpr std::size_t kMostPictures = 120;

/// Clockwise, from 0 to 3: those that bring a picture nearest to upright.
int quarter_turns_for(double roll) {
  return static_cast<int>(std::lround(Heading(roll).degrees() / 90) % 4);
}

class WatchJob {
 public:
  WatchJob(const WatchOptions& options, CameraRecording& recording, const osm::RoadMap* map,
           const SignReader& reader, const Catalogue& catalogue)
      : options_(&options),
        recording_(&recording),
        summary_{.warnings = recording.warnings},
        mount_(options.mount.over(recording.mount)),
        traveller_(map != nullptr ? map->traveller : options.traveller.value_or(Traveller::kCar)),
        calibration_(options.calibration.empty()
                         ? recording.calibration
                         : read_calibration(read_text(options.calibration))),
        where_(localise_if_calibrated(map)),
        folder_(options, recording, where_, map, traveller_),
        frames_(recording, options, reader,
                ReadingLog(
                    folder_.readings(),
                    fingerprint_of({reader.fingerprint(), catalogue.to_text(), program_version()}),
                    catalogue),
                quarter_turns_for(mount_.roll)),
        blind_spots_(traveller_, std::max(frames_.step(), 1e-3), where_.track.position_error()),
        survey_(where_.track.position_error(), where_.track.heading_error(), frames_.step()) {}

  WatchSummary run(const Progress& progress) {
    using Clock = std::chrono::steady_clock;
    auto next_save = Clock::now();
    for (std::vector<ReadFrame> batch; !(batch = frames_.next_batch(gaps_)).empty();) {
      for (const ReadFrame& frame : batch) survey(frame);
      if (progress) progress(frames_.seen(), recording_->frames);
      if (const auto now = Clock::now(); now >= next_save) {
        save(false);
        // However many signs there are, saving takes a small share of the time.
        next_save =
            now + std::max<Clock::duration>(std::chrono::seconds(3), 50 * (Clock::now() - now));
      }
    }
    summary_.failure = frames_.failure();
    if (marks_.empty() && summary_.failure) throw Error(*summary_.failure);
    const bool broke_off = summary_.failure.has_value();
    if (!broke_off && blind_spots_.unusable() == marks_.size()) {
      const std::vector<Gap> gaps = blind_spots_.gaps({});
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
    Localisation found = localise(*recording_, *options_, map, summary_.warnings);
    if (found.track.poses().empty()) {
      summary_.warnings.emplace_back(
          "There are no poses that show the camera to move, so the signs are followed but cannot "
          "be placed. Give --poses.");
    } else if (!calibration_ && !options_->fov) {
      if (map != nullptr || !options_->poses.empty())
        throw Error("signs cannot be placed without the camera's calibration",
                    "Give --calibration or --fov");
      summary_.warnings = {
          "The camera's calibration is unknown, so the signs are followed but cannot be placed. "
          "Give --calibration or --fov."};
      return {};
    }
    return found;
  }

  /// Of a picture that has been turned upright.
  CameraFrame camera_for(cv::Size size) const {
    const int quarters = quarter_turns_for(mount_.roll);
    if (quarters % 2 != 0) std::swap(size.width, size.height);
    const Calibration recorded =
        calibration_ && !options_->fov
            ? fitted_to(*calibration_, size,
                        {options_->calibration.empty() ? options_->source : options_->calibration})
            : Calibration::of_fov(options_->fov.value_or(kFovOfAnUnknownCamera), size);
    return {.turn = mount_.turn,
            .calibration = turned(recorded, quarters),
            .pitch = mount_.pitch,
            .roll = mount_.roll - 90 * quarters,
            .offset = mount_.offset};
  }

  void survey(const ReadFrame& frame) {
    const ViewReading& reading = frame.reading;
    marks_.push_back({frame.time, frame.number, frame.file});
    const std::optional<TimedPose> pose = where_.track.at(frame.time);
    if (!blind_spots_.add(frame, pose)) return;
    Frame seen = frame_of(camera_for(reading.size), reading);
    blind_spots_.add_sightings(seen, frame.time);
    for (auto [detection, view] :
         std::views::zip(seen.detections, sheet_views_of(frame.pixels, reading.signs))) {
      detection.id = marks_.size() - 1;
      detection.source = view;
    }
    if (!pose) {
      ++without_pose_;
      headway_.add(frame.time, frame.thumbnail);
    }
    add_findings(survey_.add(seen, frame.time, pose), passed_, pictures_);
  }

  void add_findings(const std::vector<RecordedSign>& signs, std::vector<Finding>& findings,
                    std::array<std::size_t, 2>& pictures) const {
    const bool dense = recording_->has_seconds && frames_.step() <= kDenseStep;
    for (const RecordedSign& sign : signs) {
      if (sign.category == nullptr ||
          std::max(sign.probability, sign.risk(traveller_)) < kLeastReportedChance ||
          (dense && sign.frames < kFewestFindsIfDense))
        continue;
      const Mark& best = marks_[sign.best.id];
      Finding finding{
          sign,        0,        marks_[sign.first].time, marks_[sign.last].time, best.time,
          best.number, best.file};
      if (pictures[sign.category->restricts(traveller_) ? 1 : 0]++ < kMostPictures)
        finding.picture = picture_of(*std::static_pointer_cast<const SheetView>(sign.best.source));
      finding.best.source.reset();
      folder_.interpret(finding);
      findings.push_back(std::move(finding));
    }
  }

  void add_warnings() {
    std::vector<std::string>& warnings = summary_.warnings;
    if (frames_.dropped() > 0) {
      warnings.push_back(
          formatted("About {:.0f} frames were dropped. The timeline says \"unknown\" where that "
                    "could hide a sign.",
                    frames_.dropped()));
    }
    if (blind_spots_.unusable() > 0) {
      warnings.push_back(
          formatted("{} frames are of no use. The timeline says \"unknown\" there, and why.",
                    blind_spots_.unusable()));
    }
    if (without_pose_ > 0 && !where_.track.poses().empty()) {
      warnings.push_back(formatted(
          "{} of the {} frames that were read have no pose, so the signs in them are not placed.",
          without_pose_, marks_.size()));
    }
  }

  void save(bool whole) {
    std::vector<Finding> findings = passed_;
    std::array pictures = pictures_;
    add_findings(survey_.in_sight(), findings, pictures);
    for (Finding& sign : findings) {
      if (!sign.stand && is_a_turn_sign(*sign.category))
        sign.passed_time = headway_.past_the_junction(sign.last_time)
                               .value_or(marks_.back().time + frames_.step());
    }
    summary_.frames = frames_.seen();
    summary_.frames_read = marks_.size();
    std::vector<Gap> gaps = blind_spots_.gaps(findings);
    gaps.append_range(gaps_);
    folder_.write(std::move(findings), std::move(gaps),
                  whole ? std::nullopt : std::optional(marks_.back().time), summary_);
  }

  /// Of a frame that was read. A detection's id is its index.
  struct Mark {
    double time;
    std::size_t number;
    std::string file;
  };

  const WatchOptions* options_;
  CameraRecording* recording_;
  WatchSummary summary_;
  CameraMount mount_;
  Traveller traveller_;
  std::optional<Calibration> calibration_;
  Localisation where_;
  WatchFolder folder_;
  FrameReader frames_;
  BlindSpots blind_spots_;
  Headway headway_;
  SignSurvey survey_;

  std::vector<Mark> marks_;
  std::vector<Gap> gaps_;  ///< Where frames are missing.
  std::vector<Finding> passed_;
  std::array<std::size_t, 2> pictures_{};
  std::size_t without_pose_ = 0;
};

}  // namespace

WatchSummary watch(const WatchOptions& options, const SignReader& reader,
                   const Catalogue& catalogue, const osm::RoadMap* map, const Progress& progress) {
  RecordingOptions wanted = options.recording;
  wanted.wants_calibration = options.calibration.empty() && !options.fov;
  wanted.wants_poses = options.poses.empty();
  wanted.needs_mount = !options.mount.any();
  const std::unique_ptr<CameraRecording> recording = open_recording(options.source, wanted);
  return WatchJob(options, *recording, map, reader, catalogue).run(progress);
}

}  // namespace rulenav
