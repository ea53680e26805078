#pragma once

#include <map>
#include <memory>

#include "rulenav/agents/agent.h"
#include "rulenav/eval/outcome.h"
#include "rulenav/sensors/sensors.h"

namespace rulenav {

/// One episode, played an action at a time by whoever holds the policy.
class Rollout {
 public:
  /// An advisory shield looks round, and refuses nothing. A veto leaves the way round to the
  /// policy.
  enum class Gate : std::uint8_t { kEnforced, kAdvisory, kVeto };

  explicit Rollout(Walk walk);
  /// Behind a shield. It looks round at the first action.
  Rollout(Walk walk, std::shared_ptr<Shield> shield, std::shared_ptr<Sensors> sensors,
          Gate gate = Gate::kEnforced);

  /// If the shield objects, the whole detour is made, and the policy then stands as if it had made
  /// the forbidden move. Refuses an action once the rollout is over.
  void act(Action action);
  /// Asks the agent for one action.
  void follow(Agent& agent);
  /// Follows the agent to the end.
  Outcome finish(Agent& agent);
  /// Ends it where it stands, for a caller that has its own cap on actions.
  void cut_short();

  /// The shield, once it has seen the present place. None if there is no shield.
  const Shield* look();
  /// The way that its camera faces, which turns on the spot do not change. It needs a shield.
  Heading sight_heading() const { return sensors_->facing(); }

  bool over() const { return over_; }
  const Walk& walk() const { return walk_; }
  /// Before the latest action.
  const State& previous() const { return previous_; }
  std::span<const Proposal> proposals() const { return outcome_.proposals; }
  std::span<const Intervention> interventions() const { return outcome_.interventions; }
  /// Why the latest action was vetoed, if it was.
  std::optional<std::string> refusal() const;
  Ending ending() const { return outcome_.ending; }
  Outcome outcome() const;

 private:
  std::size_t position() const { return walk_.trace().path.size() - 1; }
  void end(Ending ending);
  void end_if_spent();
  /// Returns false if the shield halted it.
  bool carry_out(Action action);
  void intervene(LinkId blocked, Objection objection);
  void veto(LinkId blocked, Objection objection);
  void look_round();
  /// Whether that showed anything new.
  bool look_again(const std::optional<Look>& look);
  void note_belief();
  void note_signs();

  Walk walk_;
  std::shared_ptr<Shield> shield_;
  std::shared_ptr<Sensors> sensors_;
  Gate gate_;
  bool has_looked_ = false;
  State previous_;
  Outcome outcome_;
  std::map<std::size_t, SignBelief> noted_signs_;  ///< The latest note of each, by its id.
  bool over_ = false;
};

}  // namespace rulenav
