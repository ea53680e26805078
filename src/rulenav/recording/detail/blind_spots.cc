#include "rulenav/recording/detail/blind_spots.h"

#include <opencv2/core.hpp>

namespace rulenav {
namespace {

/// A sign is legible over about so many metres of the way, or else for so many seconds.
constexpr double kLongestStride = 20;
constexpr double kLongestWait = 3;

// A picture is unchanged if at most this share of its thumbnail differs by so many grey levels,
// which allows for a codec's noise and a clock in a corner, and no sign has moved by a pixel.
constexpr double kLargestUnchangedShare = 0.005;
constexpr double kLeastToneChange = 6;
constexpr double kLeastSignShift = 1;
/// An unchanged picture is out of place after so many metres.
constexpr double kStaleMetres = 0.3;
/// The camera is frozen after so many metres or degrees, or without poses so many seconds.
constexpr double kFrozenMetres = 2;
constexpr double kFrozenDegrees = 15;
constexpr double kFrozenSeconds = 1;
constexpr double kMoveInJitters = 3;

constexpr double kLikelyReading = 0.5;
/// Seconds within which a sign at the picture's edge may be one that was seen whole.
constexpr double kLongestExit = 1;

bool is_unchanged(const cv::Mat1b& before, const cv::Mat1b& now) {
  if (before.size() != now.size()) return false;
  cv::Mat1b change;
  cv::absdiff(before, now, change);
  return cv::countNonZero(change >= kLeastToneChange) <=
         kLargestUnchangedShare * static_cast<double>(now.total());
}

bool is_same_box(const SignReading& a, const SignReading& b) {
  return cv::norm(a.box.tl() - b.box.tl()) < kLeastSignShift &&
         cv::norm(a.box.br() - b.box.br()) < kLeastSignShift;
}

bool is_same_kind(const Category& a, const Category& b) {
  return &a == &b || (is_one_way_arrow(a.name) && is_one_way_arrow(b.name));
}

}  // namespace

void BlindSpots::add_gap(double from, double to, const std::string& reason) {
  if (!gaps_.empty() && gaps_.back().reason == reason && gaps_.back().to >= from) {
    gaps_.back().to = to;
  } else {
    gaps_.push_back({from, to, reason});
  }
}

bool BlindSpots::is_stale(const Shot& shot) {
  if (!latest_change_ || !std::ranges::equal(latest_change_->signs, shot.signs, is_same_box) ||
      !is_unchanged(latest_change_->thumbnail, shot.thumbnail)) {
    latest_change_ = shot;
    return false;
  }
  const Shot& first = *latest_change_;
  if (!first.pose || !shot.pose) {
    if (shot.time - first.time > kFrozenSeconds)
      add_gap(first.time, shot.time + step_, "the picture does not change, and there is no pose");
    return false;
  }
  const double metres =
      (shot.pose->position - first.pose->position).length() - kMoveInJitters * jitter_;
  const bool turned =
      jitter_ == 0 && angle_between(shot.pose->facing, first.pose->facing) > kFrozenDegrees;
  if (metres > kFrozenMetres || turned)
    add_gap(first.time, shot.time + step_, "the picture does not change, though the robot moves");
  return metres > kStaleMetres || turned;
}

bool BlindSpots::add(const ReadFrame& frame, const std::optional<TimedPose>& pose) {
  Shot shot{frame.time, pose, frame.thumbnail, frame.reading.signs};
  // A doubtful find comes and goes with the codec's noise.
  std::erase_if(shot.signs, [](const SignReading& sign) {
    return sign.category == nullptr || sign.confidence < kLikelyReading;
  });
  const Shot before = std::exchange(latest_, shot).value_or(shot);
  if (pose && before.pose ? (pose->position - before.pose->position).length() > kLongestStride
                          : frame.time - before.time > kLongestWait)
    add_gap(before.time, frame.time, "the frames that were read are too far apart");
  if (frame.reading.blind) add_gap(before.time, frame.time + step_, *frame.reading.blind);
  const bool is_usable = !frame.reading.blind && !is_stale(shot);
  if (!is_usable) ++unusable_;
  return is_usable;
}

void BlindSpots::add_sightings(const Frame& seen, double time) {
  if (angle_between(Heading(seen.turn), {}) > seen.fov / 2)
    add_gap(time, time + 2 * step_, "the camera does not look ahead");
  for (const Detection& sign : seen.detections) {
    if (sign.back || sign.odds.empty()) continue;
    if (sign.aspect) whole_signs_.push_back(time);
    double risk = 0;
    const Category* likeliest = nullptr;
    for (const auto& [category, chance] : sign.odds) {
      if (category == nullptr || !category->restricts(traveller_)) continue;
      risk += chance;
      if (likeliest == nullptr) likeliest = category;
    }
    if (risk >= kLikelyReading) {
      restrictions_.push_back({time, likeliest});
    } else if (!sign.aspect && sign.odds.front().chance >= kLikelyReading) {
      cut_signs_.push_back(time);
    }
  }
}

std::vector<Gap> BlindSpots::gaps(std::span<const Finding> passes, double since) const {
  std::vector<Gap> all;
  for (const double time :
       std::span(std::ranges::lower_bound(cut_signs_, since), cut_signs_.end())) {
    const double near = std::max(kLongestExit, 1.5 * step_);
    const auto whole = std::ranges::lower_bound(whole_signs_, time - near);
    if (whole == whole_signs_.end() || *whole > time + near)
      all.push_back({time, time + step_, "a sign is cut by the edge of the picture"});
  }
  const std::span glimpses(std::ranges::lower_bound(restrictions_, since, {}, &Glimpse::time),
                           restrictions_.end());
  std::vector<bool> reported(glimpses.size());
  for (const Finding& sign : passes) {
    for (auto own = std::ranges::lower_bound(glimpses, sign.first_time, {}, &Glimpse::time);
         own != glimpses.end() && own->time <= sign.last_time; ++own) {
      if (is_same_kind(*own->category, *sign.category)) reported[own - glimpses.begin()] = true;
    }
    if (!sign.doubt.empty()) all.push_back({sign.first_time, sign.last_time + step_, sign.doubt});
  }
  for (std::size_t i = 0; i < glimpses.size(); ++i) {
    const auto [time, category] = glimpses[i];
    if (!reported[i])
      all.push_back({time, time + step_, "a " + category->name + " was read, but not borne out"});
  }
  const auto is_recent = [&](const Gap& gap) { return gap.to >= since; };
  all.insert(all.end(), std::ranges::find_if_not(gaps_.rbegin(), gaps_.rend(), is_recent).base(),
             gaps_.end());
  return all;
}

}  // namespace rulenav
