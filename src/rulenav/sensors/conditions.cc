#include "rulenav/sensors/conditions.h"

#include "rulenav/core/random.h"

namespace rulenav {
namespace {

constexpr double kShareAtNight = 0.2;
constexpr double kShareInRain = 0.15;
// Standard deviations.
constexpr double kScaleError = 0.015;
constexpr double kHeadingDriftPerMetre = 0.01;
constexpr double kPositionError = 0.35;
/// Metres along each axis. The robot keeps clear of parked vans.
constexpr double kWidestOffset = 0.7;

}  // namespace

EpisodeConditions EpisodeConditions::draw(Conditions conditions, CameraRig rig,
                                          std::uint64_t run_seed, std::string_view episode_id) {
  EpisodeConditions drawn{
      .conditions = conditions, .rig = rig, .seed = hash_of(episode_id, run_seed)};
  if (!drawn.is_real()) return drawn;
  Random random(drawn.seed, "conditions");
  const double weather = random.uniform();
  if (weather < kShareAtNight + kShareInRain)
    drawn.sky = weather < kShareAtNight ? Sky::kNight : Sky::kRain;
  drawn.odometry_scale += kScaleError * random.normal();
  drawn.heading_drift = kHeadingDriftPerMetre * random.normal();
  return drawn;
}

Vec2 EpisodeConditions::offset(std::size_t moves) const {
  if (!is_real()) return {};
  Random random(picture_seed(moves), "offset");
  const auto along_an_axis = [&] {
    return std::clamp(kPositionError * random.normal(), -kWidestOffset, kWidestOffset);
  };
  return {along_an_axis(), along_an_axis()};
}

std::uint64_t EpisodeConditions::picture_seed(std::size_t moves, std::size_t frame) const {
  return hash_of(formatted("{} {}", moves, frame), seed);
}

}  // namespace rulenav
