#include "rulenav/recording/detail/surveyor.h"

#include "rulenav/recording/detail/sign_sheet.h"

namespace rulenav {
namespace {

/// Where frames are read at least so often, a real sign is found in several.
constexpr double kDenseStep = 0.25;
constexpr std::size_t kFewestFindsIfDense = 3;

}  // namespace

Surveyor::Surveyor(const PoseTrack& track, Setting setting)
    : track_(&track),
      setting_(std::move(setting)),
      blind_spots_(setting_.traveller, std::max(setting_.step, 1e-3), track.position_error()),
      survey_(track.position_error(), track.heading_error(), setting_.step) {}

void Surveyor::add(const ReadFrame& frame) {
  const ViewReading& reading = frame.reading;
  marks_.push_back({frame.time, frame.number, frame.file});
  const std::optional<TimedPose> pose = track_->at(frame.time);
  if (!blind_spots_.add(frame, pose)) return;
  Frame seen = frame_of(frame.camera, reading);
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
  passed_.append_range(findings_of(survey_.add(seen, frame.time, pose), true));
}

std::vector<Finding> Surveyor::findings_of(const std::vector<RecordedSign>& signs,
                                           bool with_pictures) const {
  const bool dense = setting_.has_seconds && setting_.step <= kDenseStep;
  std::vector<Finding> findings;
  for (const RecordedSign& sign : signs) {
    // With poses too, a real one becomes sure.
    const double least_chance = dense && sign.stand ? kSureSignChance : kLeastReportedChance;
    if (sign.category == nullptr ||
        std::max(sign.probability, sign.risk(setting_.traveller)) < least_chance ||
        (dense && sign.frames < kFewestFindsIfDense))
      continue;
    const Mark& best = marks_[sign.best.id];
    Finding& finding =
        findings.emplace_back(sign, 0, marks_[sign.first].time, marks_[sign.last].time, best.time,
                              best.number, best.file);
    if (with_pictures)
      finding.picture = picture_of(*std::static_pointer_cast<const SheetView>(sign.best.source));
    finding.best.source.reset();
    setting_.interpret(finding);
  }
  return findings;
}

std::optional<double> Surveyor::end_of(const Finding& sign) const {
  return is_a_turn_sign(*sign.category) && !sign.forbids.empty()
             ? headway_.past_the_junction(sign.last_time)
             : sign.last_time;
}

std::vector<Finding> Surveyor::passes() const {
  std::vector<Finding> all = passed_;
  all.append_range(findings_of(survey_.in_sight(), true));
  for (Finding& sign : all) {
    if (!sign.stand) sign.passed_time = end_of(sign).value_or(latest() + setting_.step);
  }
  return all;
}

WayAhead Surveyor::ahead() {
  /// Seconds for which a doubt lasts, so that the answer does not flicker.
  constexpr double kDoubtLasts = 0.5;
  while (first_to_hold_ < passed_.size() && end_of(passed_[first_to_hold_])) ++first_to_hold_;
  std::vector<Finding> signs = findings_of(survey_.in_sight(), false);
  for (const Finding& sign : passed_ | std::views::drop(first_to_hold_)) {
    if (!end_of(sign)) signs.push_back(sign);
  }
  WayAhead now;
  for (const Finding& sign : signs) {
    if (sign.forbids.empty()) continue;
    now.moves.insert_range(sign.forbids.begin()->second);
    now.categories.insert(sign.category->name);
  }
  const double since = latest() - std::max(kDoubtLasts, setting_.step);
  for (const Gap& gap : blind_spots_.gaps(signs, since)) {
    if (gap.to > since) now.unseen = gap.reason;
  }
  return now;
}

}  // namespace rulenav
