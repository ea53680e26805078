#pragma once

#include <optional>
#include <vector>

#include "rulenav/mapping/loop_check.h"
#include "rulenav/shield/planner.h"

namespace rulenav {

/// Lengths are in unit steps.
struct GreedyOptions {
  double backtrack_penalty = 1e5;  ///< The paper's lambda.
  double backtrack_radius = 0.5;
  /// How many of the latest places are penalised; 0 is all. The paper's text says all, and its code
  /// takes 1.
  int backtrack_memory = 1;
  /// How near to the target counts as there. The paper's code takes 0, and so always goes on until
  /// the loop check fires.
  double arrival_radius = 0.5;
};

/// The paper's epistemic mental map. The conflict is at (0, 0), the target one unit step along the
/// forbidden exit, and every move one unit step. It takes the allowed exit that minimises
///
///   |next position - target| + penalty * [next position is near a visited one].
///
/// Coming back to the origin through the forbidden exit shows that the place before was the target.
/// The paper then steps back. Where that step is itself the forbidden move, this goes round once
/// more, and stops one short.
class GreedyPlanner final : public Planner {
 public:
  GreedyPlanner(const GreedyOptions& options, double loop_similarity)
      : options_(options), loop_similarity_(loop_similarity) {}

  void observe(const Situation& situation) override;
  void revise(const Situation& situation) override { situation_ = situation; }
  void begin(ExitIndex blocked) override;
  DetourStep next() override;

 private:
  struct Detour {
    Place origin;
    ExitIndex blocked;
    Vec2 target;
    Vec2 position;
    std::vector<Vec2> visited;
    std::vector<Heading> trail;  ///< The exits taken since it last left the origin.
    ExitSet tried;               ///< Exits of the origin.
    /// Once the way to the target is known: the exits still to take, the next one last.
    std::optional<std::vector<Heading>> known_way;
  };

  Place place() const;
  static DetourStep follow(std::vector<Heading>& way, const Place& here);
  DetourStep leave_origin(Detour& detour, const Place& here);
  DetourStep choose(Detour& detour, const Place& here, ExitSet excluded);

  GreedyOptions options_;
  double loop_similarity_;
  Situation situation_;
  Pose pose_;
  std::optional<Detour> detour_;
  std::optional<Detour> before_step_;  ///< At this place, in case a look undoes that step.
};

}  // namespace rulenav
