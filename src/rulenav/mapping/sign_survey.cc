#include "rulenav/mapping/sign_survey.h"

#include "rulenav/mapping/detail/sign_follower.h"
#include "rulenav/mapping/detail/sign_layer.h"

namespace rulenav {
namespace {

/// Metres of travel after which a sign that has not been found again is behind.
constexpr double kLeftBehind = 40;
/// Fewer than a SignLayer keeps, which would drop one without a word.
constexpr std::size_t kMostInSight = 48;

void add_if_real(const mapping::SignTrack& sign, std::vector<RecordedSign>& signs) {
  const double real = sign.chance_of_being_real();
  if (real < 0.5) return;
  auto [category, chance] = sign.odds().front();
  Heading facing = sign.facing_in_its_street();
  if (sign.is_arrow()) {
    // An arrow is named by the face that was seen best.
    const auto is_arrow = [](const Guess& guess) {
      return guess.category != nullptr && is_one_way_arrow(guess.category->name);
    };
    const Odds& seen = sign.best_detection().odds;
    if (const auto own = std::ranges::find_if(seen, is_arrow); own != seen.end())
      category = own->category;
    if (!category->allows.contains(Manoeuvre::kRight)) facing = facing.opposite();
  }
  const auto [first, last, frames, plates] = sign.finds();
  Odds odds = sign.odds();
  odds.front().category = category;
  signs.push_back(
      {category, real * chance, frames, first, last, sign.best_detection(), std::move(odds), plates,
       RecordedSign::Stand{sign.position(), facing, sign.error_along(sign.longest_axis())}});
}

}  // namespace

struct SignSurvey::State {
  mapping::Station station;
  mapping::SignFollower follower;
  mapping::SignLayer layer{mapping::kFitted};
  double metres = 0;
  std::map<std::size_t, double> last_found;  ///< By sign: how far the robot had gone.
};

SignSurvey::SignSurvey(double position_error, double heading_error, double step)
    : state_(std::make_unique<State>(
          mapping::Station{.position_error = position_error,
                           .heading_error = heading_error * kRadiansPerDegree,
                           .surveying = true},
          mapping::SignFollower(step))) {}

SignSurvey::~SignSurvey() = default;

std::vector<RecordedSign> SignSurvey::add(const Frame& frame, double time,
                                          const std::optional<TimedPose>& pose) {
  // Odometry errs by some 2% over the stretch from which one sign is seen.
  constexpr double kVarianceAMetre = 0.005;
  auto& [station, follower, layer, metres, last_found] = *state_;
  std::vector<RecordedSign> behind = follower.add(pose ? Frame() : frame, time);
  if (!pose) return behind;
  if (layer.frames() > 0) metres += (pose->position - station.position).length();
  station.position = pose->position;
  station.variance = kVarianceAMetre * metres;
  layer.add_frame(frame, station, pose->facing);
  layer.join_twins();

  for (const std::size_t id : layer.take_dropped()) last_found.erase(id);
  std::vector<std::pair<std::size_t, std::size_t>> by_age;
  for (const auto& [id, sign] : layer.all()) {
    if (sign.last_frame() == layer.frames()) last_found[id] = metres;
    by_age.emplace_back(sign.last_frame(), id);
  }
  std::ranges::sort(by_age);
  for (const std::size_t id : by_age | std::views::values) {
    if (metres - last_found[id] < kLeftBehind && layer.all().size() <= kMostInSight) break;
    add_if_real(layer.all().at(id), behind);
    layer.drop(id);
  }
  return behind;
}

std::vector<RecordedSign> SignSurvey::in_sight() const {
  std::vector<RecordedSign> signs = state_->follower.in_sight();
  for (const mapping::SignTrack& sign : state_->layer.all() | std::views::values)
    add_if_real(sign, signs);
  return signs;
}

}  // namespace rulenav
