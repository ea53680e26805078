#include "rulenav/sensors/sensors.h"

namespace rulenav {

Sensors::Sensors(const Graph& graph, const Sight& sight, double odometry_noise, std::uint64_t seed,
                 const std::string& episode_id, const EpisodeConditions& conditions)
    : graph_(&graph),
      sight_(&sight),
      episode_sight_(sight.begin_episode(conditions)),
      conditions_(conditions),
      odometry_noise_(
          std::max(odometry_noise, conditions.is_real() ? EpisodeConditions::kOdometryNoise : 0)),
      odometry_random_(seed, "odometry " + episode_id),
      sight_random_(seed, "sight " + episode_id) {}

Observation Sensors::start(NodeId node, Heading facing) {
  facing_ = facing;
  return look_round({node}, {});
}

Observation Sensors::move(LinkId link) {
  constexpr double kDegreesPerNoise = 10;
  const auto& [from, to, heading] = graph_->link(link);
  const Vec2 shift = graph_->position(to) - graph_->position(from) +
                     (conditions_.offset(taken_.size() + 1) - conditions_.offset(taken_.size()));
  Motion motion{graph_->exit_index(link),
                conditions_.odometry_scale * body_from_world(shift, facing_),
                turn_between(facing_, heading) + conditions_.heading_drift * shift.length()};
  if (odometry_noise_ > 0) {
    motion.error = odometry_noise_ * motion.shift.length();
    motion.shift =
        motion.shift + motion.error * Vec2{odometry_random_.normal(), odometry_random_.normal()};
    motion.turn += kDegreesPerNoise * odometry_noise_ * odometry_random_.normal();
  }
  facing_ = heading;
  Arrival arrival{.motion = motion};
  if (const LinkId back = graph_->reverse(link)) arrival.way_back = graph_->exit_index(back);
  taken_.push_back(link);
  return look_round({to, link, std::span(taken_).first(taken_.size() - 1)}, std::move(arrival));
}

Observation Sensors::look_round(const Viewpoint& viewpoint, Arrival arrival) {
  for (const Link& exit : graph_->exits(viewpoint.node))
    arrival.exits.push_back(turn_between(facing_, exit.heading));
  Sighting sighting = episode_sight_ ? episode_sight_->look(viewpoint.node, facing_, arrival)
                                     : sight_->look(viewpoint, sight_random_);
  return {std::move(arrival.exits), arrival.way_back, arrival.motion, std::move(sighting)};
}

std::optional<SightTally> Sensors::tally() const {
  if (!episode_sight_) return std::nullopt;
  return episode_sight_->tally();
}

}  // namespace rulenav
