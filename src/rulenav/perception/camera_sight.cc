#include "rulenav/perception/camera_sight.h"

namespace rulenav {
namespace {

/// A view this near to another shows the same kerbs.
constexpr double kSameViewDegrees = 10;

class CameraLookout final : public Lookout {
 public:
  CameraLookout(const Graph& graph, const Pictures& pictures, const Eyes& eyes)
      : graph_(&graph), pictures_(&pictures), watch_(eyes) {}

  Sighting look(NodeId node, Heading facing, const Arrival& arrival) override {
    std::vector<Shot> shots;
    const auto shoot = [&](Heading heading, bool landmark) {
      const double turn = turn_between(facing, heading);
      const auto covers = [&](const Shot& shot) {
        return angle_between(Heading(shot.turn), Heading(turn)) < kSameViewDegrees;
      };
      if (std::ranges::any_of(shots, covers)) return;
      Camera camera = kSignCamera;
      camera.heading = heading;
      shots.push_back(
          {[pictures = pictures_, node, camera] { return pictures->view(node, camera); }, turn,
           camera.fov, landmark});
    };
    for (const Link& exit : graph_->exits(node)) shoot(exit.heading, true);
    if (arrival.motion) shoot(facing, false);
    return watch_.look(arrival, shots);
  }

  SightTally tally() const override { return watch_.tally(); }

 private:
  const Graph* graph_;
  const Pictures* pictures_;
  SignWatch watch_;
};

}  // namespace

std::unique_ptr<Lookout> CameraSight::lookout() const {
  return std::make_unique<CameraLookout>(*graph_, *pictures_, eyes_);
}

}  // namespace rulenav
