// A posterior over a grid of offsets. The track is cut into chords that are long enough to have a
// direction, and each bend between two chords is compared with the pictures' over the same time.

#include "rulenav/recording/detail/clock_offset.h"

namespace rulenav {
namespace {

/// Seconds: of the grid, and of the stretch of the pictures that is compared.
constexpr double kGrid = 0.1;
constexpr double kLongestCompared = 240;
/// Seconds. Zones reach 14 hours from UTC, nearly all in half hours.
constexpr double kFarthestZone = 14 * 3600;
constexpr double kZoneStep = 1800;
/// Seconds by which a camera's clock usually errs, and by which a neglected one does.
constexpr double kUsualClockError = 3;
constexpr double kLargeClockError = 60;

/// A chord is so many times as long as the error of one step.
constexpr double kChordInErrors = 5;
constexpr double kLeastStepError = 0.3;
/// In degrees: the bends of a drive at junctions, and between them.
constexpr double kJunctionBend = 35;
constexpr double kStraightBend = 3;
constexpr double kShareOfJunctionBends = 0.15;
/// Of bends that the pictures or the receiver get quite wrong.
constexpr double kShareOfWrongBends = 0.02;
/// The log odds, for each second, of a still picture on a track that stands or that moves, and of a
/// moving picture on one that stands. The seconds of one stop are far from independent.
constexpr double kBothStand = 0.3;
constexpr double kOnlyPictureStands = -1;
constexpr double kOnlyTrackStands = -0.3;

double bell(double x, double deviation) {
  return std::exp(-x * x / (2 * deviation * deviation)) /
         (deviation * std::sqrt(2 * std::numbers::pi));
}

/// The pictures' heading on the grid, over the stretch in which they turn the most.
class SeenCourse {
 public:
  struct Moment {
    Vec2 ahead;
    bool is_still = false;
    std::size_t lapses = 0;  ///< Steps so far whose turn is unknown.
  };

  explicit SeenCourse(std::span<const PictureStep> all) {
    const std::span<const PictureStep> steps = liveliest(all);
    if (steps.empty()) return;
    start_ = steps.front().time;
    Heading heading;
    std::size_t lapses = 0;
    for (const auto& [before, step] : steps | std::views::pairwise) {
      if (!step.turn) ++lapses;
      while (end() < step.time) {
        const double share = (end() - before.time) / (step.time - before.time);
        moments_.push_back(
            {unit_vector(heading.turned(share * step.turn.value_or(0))), step.is_still, lapses});
      }
      heading = heading.turned(step.turn.value_or(0));
    }
  }

  double start() const { return start_; }
  double end() const { return start_ + kGrid * static_cast<double>(moments_.size()); }
  bool is_empty() const { return moments_.empty(); }
  const Moment& at(double time) const {
    return moments_[std::clamp(std::lround((time - start_) / kGrid), 0L, std::ssize(moments_) - 1)];
  }

 private:
  static std::span<const PictureStep> liveliest(std::span<const PictureStep> steps) {
    const auto turn = [&](std::size_t i) { return std::pow(steps[i].turn.value_or(0), 2); };
    std::span<const PictureStep> best;
    double most = 0;
    double sum = 0;
    for (std::size_t first = 0, last = 0; last < steps.size(); ++last) {
      sum += turn(last);
      while (steps[last].time - steps[first].time > kLongestCompared) sum -= turn(first++);
      if (first > 0 && sum <= most) continue;
      most = sum;
      best = steps.subspan(first, last - first + 1);
    }
    return best;
  }

  double start_ = 0;
  std::vector<Moment> moments_;
};

class TrackCourse {
 public:
  explicit TrackCourse(std::span<const Fix> fixes) : track_(by_the_second(fixes)) {
    // The median of a Rayleigh distribution, for a point between two steps with independent errors.
    constexpr double kJitterOfAStep = 0.83;
    error_ = std::max(jitter_of(track_) / kJitterOfAStep, kLeastStepError);
    for (const auto& [from, to] : track_ | std::views::pairwise)
      lengths_.push_back((to.position - from.position).length());
    for (std::size_t first = 0, last = 1; last < track_.size(); ++last) {
      const Vec2 way = track_[last].position - track_[first].position;
      if (way.length() < kChordInErrors * error_) continue;
      const double error = error_ * std::sqrt(last - first) / way.length() / kRadiansPerDegree;
      chords_.push_back({first, last, heading_of(way), error});
      first = last;
    }
  }

  /// The log odds that the pictures were taken so, against that they have nothing to do with it.
  double evidence(const SeenCourse& seen, double offset) const {
    if (seen.is_empty()) return 0;
    const auto time_of = [&](std::size_t i) { return track_[i].time - offset; };
    const auto start_of = [&](const Chord& chord) { return time_of(chord.first); };
    double total = 0;
    for (std::size_t i =
             std::ranges::lower_bound(track_, seen.start() + offset, {}, &TimedPose::time) -
             track_.begin();
         i + 1 < track_.size() && time_of(i + 1) < seen.end(); ++i) {
      const bool stands = lengths_[i] < 1.5 * error_;
      if (seen.at(time_of(i)).is_still && seen.at(time_of(i + 1)).is_still) {
        total += stands ? kBothStand : (lengths_[i] > 4 * error_ ? kOnlyPictureStands : 0);
      } else if (stands) {
        total += kOnlyTrackStands;
      }
    }
    const Chord* before = nullptr;
    Heading seen_before;
    for (auto chord = std::ranges::lower_bound(chords_, seen.start(), {}, start_of);
         chord != chords_.end() && time_of(chord->last) < seen.end(); ++chord) {
      Vec2 way;
      for (std::size_t i = chord->first; i < chord->last; ++i)
        way = way + lengths_[i] * seen.at((time_of(i) + time_of(i + 1)) / 2).ahead;
      const Heading heading = heading_of(way);
      if (before != nullptr &&
          seen.at(start_of(*before)).lapses == seen.at(time_of(chord->last)).lapses)
        total += evidence_of_a_bend(*before, *chord, turn_between(seen_before, heading));
      before = &*chord;
      seen_before = heading;
    }
    return total;
  }

 private:
  struct Chord {
    std::size_t first;
    std::size_t last;
    Heading course;
    double error;  ///< Degrees.
  };

  static double evidence_of_a_bend(const Chord& from, const Chord& to, double seen) {
    const double bend = turn_between(from.course, to.course);
    const double error = std::hypot(from.error, to.error, kStraightBend);
    const double at_a_junction = bell(bend, error + kJunctionBend);
    const double by_chance = std::lerp(bell(bend, error), at_a_junction, kShareOfJunctionBends);
    const double as_seen = bell(std::remainder(bend - seen, 360), std::hypot(error, 0.1 * seen));
    return std::log(std::lerp(as_seen / by_chance, 1, kShareOfWrongBends));
  }

  std::vector<TimedPose> track_;
  std::vector<double> lengths_;  ///< From each point to the next.
  std::vector<Chord> chords_;
  double error_;  ///< Of a step, in metres along each axis.
};

/// A density, of how far the offset is from the guess.
double prior_of(double off, double duration, const ClockGuess& guess) {
  const auto about = [](double seconds) {
    return std::lerp(bell(seconds, kUsualClockError), bell(seconds, kLargeClockError), 0.05);
  };
  const auto in_any_zone = [&](double seconds) {
    return std::lerp(about(seconds),
                     about(std::remainder(seconds, kZoneStep)) * kZoneStep / (2 * kFarthestZone),
                     0.3);
  };
  const double anywhere = 0.02 / (2 * kFarthestZone);
  if (!guess.seconds) return anywhere;
  return anywhere +
         std::lerp(in_any_zone(off), in_any_zone(off + duration), guess.is_the_cameras ? 0.05 : 0);
}

}  // namespace

std::vector<TimedPose> by_the_second(std::span<const Fix> fixes) {
  constexpr double kNearlyASecond = 0.9;
  std::vector<TimedPose> kept;
  for (const TimedPose& pose : poses_of(fixes)) {
    if (kept.empty() || pose.time - kept.back().time >= kNearlyASecond) kept.push_back(pose);
  }
  return kept;
}

std::optional<ClockOffset> find_clock_offset(std::span<const Fix> fixes,
                                             std::span<const PictureStep> steps, double start,
                                             double end, const ClockGuess& guess) {
  // The two must share half of the shorter one.
  const double shared = std::min(end - start, fixes.back().time - fixes.front().time) / 2;
  double least = fixes.front().time + shared - end;
  double most = fixes.back().time - shared - start;
  const double stated = guess.seconds.value_or(least);
  if (guess.seconds && stated > least - shared && stated < most + shared) {
    least = std::min(least, stated - 3 * kUsualClockError);
    most = std::max(most, stated + 3 * kUsualClockError);
  }
  const double reach = kFarthestZone + kLargeClockError;
  least = std::max(least, stated - reach);
  most = std::min(most, stated + (guess.seconds ? reach : 2 * reach));
  if (least > most) return std::nullopt;

  const SeenCourse seen(steps);
  const TrackCourse track(fixes);
  const double first = std::floor((least - stated) / kGrid);
  const auto off_of = [&](std::size_t i) { return (first + static_cast<double>(i)) * kGrid; };
  std::vector<double> odds(static_cast<std::size_t>((most - least) / kGrid) + 2);
  parallel_for(odds.size(), [&](std::size_t i) {
    odds[i] = track.evidence(seen, stated + off_of(i)) +
              std::log(prior_of(off_of(i), end - start, guess));
  });
  const std::size_t best = std::ranges::max_element(odds) - odds.begin();
  double total = 0;
  for (const double peak = odds[best]; double& each : odds) total += each = std::exp(each - peak);
  std::size_t width = 0;
  for (double held = 1; held < 0.9 * total && ++width < odds.size();)
    held += (width <= best ? odds[best - width] : 0) +
            (best + width < odds.size() ? odds[best + width] : 0);
  const double offset = stated + off_of(best);
  return ClockOffset{offset, kGrid * static_cast<double>(width), track.evidence(seen, offset)};
}

}  // namespace rulenav
