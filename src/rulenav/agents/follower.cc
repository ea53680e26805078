#include "rulenav/agents/follower.h"

namespace rulenav {

Action action_towards(const Graph& graph, Dialect dialect, const State& state, LinkId link) {
  struct Try {
    State state;
    Action first;
  };
  std::vector<Try> tries{{state, Action::kForward}};
  for (std::size_t i = 0; i < tries.size(); ++i) {
    const Try here = tries[i];
    if (step(graph, dialect, here.state, Action::kForward).just_took == link) return here.first;
    for (const Action turn : {Action::kLeft, Action::kRight, Action::kTurnAround}) {
      const State turned = step(graph, dialect, here.state, turn);
      if (!has_action(dialect, turn) || std::ranges::contains(tries, turned, &Try::state)) continue;
      tries.push_back({turned, i == 0 ? turn : here.first});
    }
  }
  return Action::kStop;
}

Action Follower::act(const State& state) {
  auto here = std::find(route_.begin() + progress_, route_.end(), state.node);
  if (here == route_.end()) here = std::ranges::find_last(route_, state.node).begin();
  if (here == route_.end() || here + 1 == route_.end()) return Action::kStop;
  progress_ = here - route_.begin();
  return action_towards(*graph_, dialect_, state, graph_->find_link(here[0], here[1]));
}

}  // namespace rulenav
