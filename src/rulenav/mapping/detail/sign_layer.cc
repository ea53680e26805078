#include "rulenav/mapping/detail/sign_layer.h"

#include <ranges>
#include <utility>

namespace rulenav::mapping {
namespace {

/// In squared standard deviations.
constexpr double kLargestMisfitOfABack = 6;
constexpr double kNearby = 70;
/// A sign that looks smaller than this is too far off to place. One that looks larger would be
/// within a metre or so, and is likelier part of a vehicle.
constexpr double kLeastHeight = 0.004;
constexpr double kGreatestHeight = 0.55;
/// The share of a frame's width and height in which a sign would be whole.
constexpr double kWellInside = 0.88;

// Bounds on memory and time.
constexpr std::size_t kMostSigns = 2048;
constexpr std::size_t kMostNearby = 96;
constexpr std::size_t kMostAdjusted = 8;
constexpr std::size_t kMostCoverages = 48;

bool is_usable(const Detection& seen) {
  return seen.height > kLeastHeight && seen.height < kGreatestHeight && seen.pixels > 0 &&
         (seen.back || !seen.odds.empty()) &&
         std::isfinite(seen.bearing + seen.slope + seen.height + seen.pixels +
                       seen.aspect.value_or(0));
}

}  // namespace

void SignLayer::add_frame(const Frame& frame, Station station, Heading facing) {
  constexpr double kSamePose = 1e-6;
  station.id = robot_.id;
  if ((station.position - robot_.position).length() > kSamePose || station.position_error > 0) {
    ++station.id;
    before_ = robot_;
    frames_before_ = frames_;
    is_adjusted_ = false;
  }
  robot_ = station;
  ++frames_;
  station.position = station.position + world_from_body(frame.offset, facing);
  std::erase_if(nearby_, [&](std::size_t id) {
    return (signs_.at(id).position() - station.position).length() > 2 * kNearby;
  });
  std::vector<Ray> rays;
  for (const Detection& seen : frame.detections) {
    if (is_usable(seen))
      rays.push_back(
          {&seen, station, unit_vector(facing.turned(seen.bearing)), frame.focal_length, frames_});
  }
  std::vector<std::tuple<bool, double, std::size_t, std::size_t>> pairings;
  for (std::size_t s = 0; s < nearby_.size() && !rays.empty(); ++s) {
    const SignTrack& sign = signs_.at(nearby_[s]);
    for (std::size_t r = 0; r < rays.size(); ++r) {
      const bool back = rays[r].detection->back;
      const double misfit = sign.misfit(rays[r]);
      if (misfit < (back ? kLargestMisfitOfABack : kSameSignMisfit))
        pairings.emplace_back(back, misfit, r, s);
    }
  }
  std::ranges::sort(pairings);

  const Coverage coverage{station,
                          unit_vector(facing.turned(frame.turn)),
                          std::cos(kWellInside * frame.fov / 2 * kRadiansPerDegree),
                          kWellInside * frame.lowest_slope,
                          kWellInside * frame.highest_slope,
                          frame.focal_length};
  std::vector<bool> placed(rays.size());
  std::vector<bool> found(nearby_.size());
  for (const auto& [back, misfit, r, s] : pairings) {
    if (placed[r] || found[s]) continue;
    placed[r] = found[s] = true;
    SignTrack& sign = signs_.at(nearby_[s]);
    if (back) {
      sign.add_miss(coverage, true);
    } else {
      sign.add_find(rays[r]);
    }
  }
  for (std::size_t s = 0; s < found.size() && frame.fov > 0; ++s) {
    if (!found[s]) signs_.at(nearby_[s]).add_miss(coverage);
  }
  for (std::size_t r = 0; r < rays.size(); ++r) {
    if (!placed[r] && !rays[r].detection->back) add_sign(rays[r]);
  }
  if (frame.fov > 0) remember(coverage);
}

PoseShift SignLayer::adjust() {
  /// Radians, by which odometry's heading errs from one pose to the next.
  constexpr double kTurnError = 0.005;
  const bool is_exact = robot_.variance == 0 && robot_.position_error == 0;
  if (std::exchange(is_adjusted_, true) || is_exact) return {};
  std::vector<SignTrack*> seen;
  std::vector<SignEstimate> known;
  for (const std::size_t id : nearby_) {
    SignTrack& sign = signs_.at(id);
    if (sign.last_frame() <= frames_before_) continue;
    seen.push_back(&sign);
    SignEstimate estimate = sign.estimate(before_, robot_.id);
    const auto now = std::ranges::count(estimate.views, true, &Bearing::is_from_the_robot);
    if (now > 0 && now < std::ssize(estimate.views) && known.size() < kMostAdjusted)
      known.push_back(std::move(estimate));
  }
  if (known.empty()) return {};
  const PoseShift shift = mapping::adjust(
      known,
      PoseError{drift_between(before_, robot_), std::hypot(kTurnError, robot_.heading_error)});
  for (SignTrack* sign : seen) sign->move_views_from(robot_.id, shift);
  robot_.position = robot_.position + shift.metres;
  return shift;
}

void SignLayer::add_sign(const Ray& ray) {
  const auto last_frame = [&](std::size_t id) { return signs_.at(id).last_frame(); };
  if (nearby_.size() >= kMostNearby) drop(std::ranges::min(nearby_, {}, last_frame));
  if (signs_.size() >= kMostSigns) drop(std::ranges::min(std::views::keys(signs_), {}, last_frame));
  const std::size_t id = ++ids_;
  SignTrack& sign = signs_.try_emplace(id, id, ray).first->second;
  for (const Coverage& earlier : covered_) sign.add_miss(earlier);
  nearby_.push_back(id);
}

void SignLayer::remember(const Coverage& coverage) {
  constexpr double kLeastSpacing = 1.5;
  constexpr double kSameWay = 0.97;
  const auto repeats = [&](const Coverage& earlier) {
    return (earlier.station.position - coverage.station.position).length() < kLeastSpacing &&
           dot(earlier.ahead, coverage.ahead) > kSameWay;
  };
  if (std::ranges::any_of(covered_, repeats)) return;
  covered_.push_back(coverage);
  if (covered_.size() > kMostCoverages) covered_.pop_front();
}

void SignLayer::drop(std::size_t id) {
  signs_.erase(id);
  std::erase(nearby_, id);
}

void SignLayer::look_among(std::span<const PlaceIndex> places, Vec2 position) {
  nearby_.clear();
  for (const auto& [id, sign] : signs_) {
    if ((sign.position() - position).length() < kNearby &&
        std::ranges::contains(places, sign.place()))
      nearby_.push_back(id);
  }
}

void SignLayer::correct(const StreetMemory::Correction& correction) {
  for (auto& [id, sign] : signs_) sign.correct(correction);
  // A sign that was met again before the loop closed has been mapped twice.
  constexpr double kSameStand = 3;
  for (const std::size_t id : auto(nearby_)) {
    const auto is_its_first = [&, &again = signs_.at(id)](const SignTrack& sign) {
      return sign.last_frame() < again.first_frame() &&
             (sign.position() - again.position()).length() < kSameStand &&
             sign.odds().front().category == again.odds().front().category;
    };
    if (std::ranges::any_of(signs_ | std::views::values, is_its_first)) drop(id);
  }
  for (Coverage& each : covered_) {
    if (each.station.place >= correction.shares.size()) continue;
    each.station.position = correction.moved(each.station.position, each.station.place);
    each.ahead = world_from_body(each.ahead, Heading(correction.turn(each.station.place)));
  }
}

void SignLayer::start_afresh() {
  std::erase_if(signs_,
                [&](const auto& entry) { return !std::ranges::contains(nearby_, entry.first); });
  for (auto& [id, sign] : signs_) sign.attach_to(0);
  for (Coverage& each : covered_) each.station.place = 0;
}

}  // namespace rulenav::mapping
