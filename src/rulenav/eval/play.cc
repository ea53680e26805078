#include "rulenav/eval/play.h"

namespace rulenav {
namespace {

/// Asks the agent until the episode ends. `carry_out` returns false if it was halted.
template <class CarryOut>
Ending run_policy(Walk& walk, Agent& agent, const CarryOut& carry_out) {
  while (!walk.out_of_moves()) {
    if (walk.out_of_actions()) return Ending::kOutOfActions;
    const Action action = agent.act(walk.state());
    if (!carry_out(action)) return walk.out_of_moves() ? Ending::kOutOfMoves : Ending::kHalted;
    if (action == Action::kStop) return Ending::kStopped;
  }
  return Ending::kOutOfMoves;
}

Intervention intervene(Walk& walk, Shield& shield, Sensors& sensors, LinkId blocked,
                       Objection objection) {
  const Graph& graph = walk.graph();
  const auto position = [&] { return walk.trace().path.size() - 1; };
  Intervention intervention{position(), 0, graph.link(blocked).to, std::move(objection)};
  intervention.saw = sensors.snapshot(intervention.objection.sign);
  walk.forfeit_action();
  shield.begin_detour(graph.exit_index(blocked));
  DetourStep step = shield.next();
  while (std::holds_alternative<Go>(step) && !walk.out_of_moves()) {
    walk.take(graph.exit_link(walk.state().node, std::get<Go>(step).exit));
    shield.observe(sensors.move(walk.arrival()));
    step = shield.next();
  }

  intervention.until = position();
  intervention.resumed = std::holds_alternative<HandBack>(step);
  if (intervention.resumed) {
    walk.resume_as_if_heading(sensors.facing().turned(shield.turn_to_resume()));
  } else {
    const Halt* halt = std::get_if<Halt>(&step);
    intervention.halt_reason = halt != nullptr ? halt->reason : "the episode's moves ran out";
  }
  return intervention;
}

}  // namespace

Outcome play(Walk walk, Agent& agent) {
  const Ending ending = run_policy(walk, agent, [&](Action action) {
    walk.act(action);
    return true;
  });
  return {walk.trace(), ending};
}

Outcome play(Walk walk, Agent& agent, Shield& shield, Sensors& sensors) {
  std::vector<Intervention> interventions;
  shield.observe(sensors.start(walk.state().node, walk.state().heading));
  const Ending ending = run_policy(walk, agent, [&](Action action) {
    const LinkId proposed = walk.link_proposed_by(action);
    if (auto objection = proposed ? shield.vet(walk.graph().exit_index(proposed)) : std::nullopt) {
      interventions.push_back(intervene(walk, shield, sensors, proposed, *std::move(objection)));
      return interventions.back().resumed;
    }
    walk.act(action);
    if (walk.state().just_took) shield.observe(sensors.move(walk.arrival()));
    return true;
  });
  return {walk.trace(), ending, std::move(interventions), sensors.tally()};
}

}  // namespace rulenav
