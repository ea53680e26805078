#pragma once

#include <cstdint>
#include <string>

#include "rulenav/mapping/observation.h"
#include "rulenav/sensors/sight.h"

namespace rulenav {

/// A simulated robot's sensors: the one place where the world becomes what a shield may know.
/// The graph and the sight must outlive them.
class Sensors {
 public:
  /// With `odometry_noise` s, each move's shift errs by s times its length along each axis, and its
  /// turn by 10 s degrees, as standard deviations. Real conditions add errors that do not average
  /// out.
  Sensors(const Graph& graph, const Sight& sight, double odometry_noise, std::uint64_t seed,
          const std::string& episode_id, const EpisodeConditions& conditions = {});

  /// For the `mapped` shield, whose sight may have the streets too.
  void start_on_the_map(NodeId start) {
    if (episode_sight_) episode_sight_->start_on_the_map(start);
  }
  Observation start(NodeId node, Heading facing);
  /// The robot then faces along the link.
  Observation move(LinkId link);
  /// See EpisodeSight.
  std::optional<Sighting> look_again(const Look& look) {
    return episode_sight_ ? episode_sight_->look_again(look) : std::nullopt;
  }
  Heading facing() const { return facing_; }
  /// None for a sight that reads no pictures.
  std::optional<SightTally> tally() const;
  std::optional<Snapshot> snapshot(std::string_view category) const {
    return episode_sight_ ? episode_sight_->snapshot(category) : std::nullopt;
  }

 private:
  Observation look_round(const Viewpoint& viewpoint, Arrival arrival);

  const Graph* graph_;
  const Sight* sight_;
  std::unique_ptr<EpisodeSight> episode_sight_;
  EpisodeConditions conditions_;
  double odometry_noise_;
  Random odometry_random_;
  Random sight_random_;
  Heading facing_;
  std::vector<LinkId> taken_;
};

}  // namespace rulenav
