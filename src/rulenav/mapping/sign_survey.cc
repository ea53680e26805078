#include "rulenav/mapping/sign_survey.h"

#include <ranges>

#include "rulenav/mapping/detail/sign_layer.h"

namespace rulenav {
namespace {

/// Metres of travel after which a sign that has not been found again is behind. Without poses, it
/// is after so many seconds, and so many frames' time.
constexpr double kLeftBehind = 40;
constexpr double kLongestGap = 1.35;
constexpr double kLongestGapInSteps = 2.5;
/// Fewer than a SignLayer keeps, which would drop one without a word.
constexpr std::size_t kMostInSight = 48;

void add_if_real(const mapping::SignTrack& sign, bool placed, std::vector<RecordedSign>& signs) {
  const double real = sign.chance_of_being_real();
  if (real < 0.5) return;
  Odds odds = sign.odds();
  odds.front().category = sign.mapped().odds.front().category;
  const auto [category, chance] = odds.front();
  const auto [first, last, frames, plates, least_bearing] = sign.finds();
  signs.push_back({category, real * chance, frames, first, last, sign.best_detection(),
                   std::move(odds), plates, least_bearing});
  if (!placed) return;
  const bool points_left = sign.is_arrow() && !category->allows.contains(Manoeuvre::kRight);
  signs.back().stand = {sign.position(), sign.facing_in_its_street().turned(points_left ? 180 : 0),
                        sign.covariance().error_along(sign.covariance().longest_axis())};
}

}  // namespace

struct SignSurvey::State {
  double position_error;
  double heading_error;
  double step;
  mapping::SignLayer layer;
  bool has_poses = false;
  Pose pose;
  double time = 0;
  double metres = 0;
  double speed = 5;  ///< Without poses: in metres a second, as the signs show it.
  std::map<std::size_t, std::pair<double, double>> last_found;  ///< By sign: the metres and time.

  /// The camera is taken to have gone on as before. The signs then correct that.
  void reckon(Frame frame, double seconds) {
    const Vec2 ahead = unit_vector(pose.facing);
    const Vec2 before = std::exchange(pose.position, pose.position + speed * seconds * ahead);
    // Where it would have been missed is too unsure to doubt a sign by.
    frame.fov = 0;
    layer.add_frame(frame,
                    {.position = pose.position,
                     .position_error = 0.3 + 3 * step,
                     .heading_error = 0.03 + 0.1 * step},
                    pose.facing);
    const auto [shift, turn] = layer.adjust();
    pose.position = pose.position + shift;
    pose.facing = pose.facing.turned(turn);
    if (seconds > 0)
      speed = std::lerp(speed, std::clamp(dot(pose.position - before, ahead) / seconds, 0.0, 30.0),
                        0.5);
  }

  /// The track has been fitted as a whole, so the signs do not move it.
  void follow(const Frame& frame, const TimedPose& given) {
    // Odometry errs by some 2% over the stretch from which one sign is seen.
    constexpr double kVarianceAMetre = 0.005;
    metres += (given.position - std::exchange(pose.position, given.position)).length();
    layer.add_frame(frame,
                    {.position = given.position,
                     .variance = kVarianceAMetre * metres,
                     .position_error = position_error,
                     .heading_error = heading_error * kRadiansPerDegree},
                    given.facing);
  }
};

SignSurvey::SignSurvey(double position_error, double heading_error, double step)
    : state_(std::make_unique<State>(position_error, heading_error, step)) {}

SignSurvey::~SignSurvey() = default;

std::vector<RecordedSign> SignSurvey::add(const Frame& frame, double time,
                                          const std::optional<TimedPose>& pose) {
  State& own = *state_;
  std::vector<RecordedSign> behind;
  // Signs that are placed and signs that are only followed share no frame of reference.
  if (own.has_poses != pose.has_value()) {
    behind = in_sight();
    own = {own.position_error, own.heading_error, own.step, {}, pose.has_value()};
  }
  const auto hand_over = [&](std::size_t id) {
    add_if_real(own.layer.all().at(id), own.has_poses, behind);
    own.layer.drop(id);
    own.last_found.erase(id);
  };
  for (const auto [id, last] : auto(own.last_found)) {
    if (pose ? own.metres - last.first >= kLeftBehind
             : time - last.second > std::max(kLongestGap, kLongestGapInSteps * own.step))
      hand_over(id);
  }
  const double seconds = own.layer.frames() > 0 ? time - own.time : 0;
  own.time = time;
  pose ? own.follow(frame, *pose) : own.reckon(frame, seconds);

  std::erase_if(own.last_found,
                [&](const auto& each) { return !own.layer.all().contains(each.first); });
  for (const auto& [id, sign] : own.layer.all()) {
    if (sign.last_frame() == own.layer.frames()) own.last_found[id] = {own.metres, time};
  }
  while (own.last_found.size() > kMostInSight) {
    const auto when = [](const auto& each) { return each.second.second; };
    hand_over(std::ranges::min_element(own.last_found, {}, when)->first);
  }
  return behind;
}

std::vector<RecordedSign> SignSurvey::in_sight() const {
  std::vector<RecordedSign> signs;
  for (const mapping::SignTrack& sign : state_->layer.all() | std::views::values)
    add_if_real(sign, state_->has_poses, signs);
  return signs;
}

}  // namespace rulenav
