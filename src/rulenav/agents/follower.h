#pragma once

#include <vector>

#include "rulenav/agents/agent.h"

namespace rulenav {

/// The first of the fewest actions that take `link`; `stop` if the dialect cannot take it.
Action action_towards(const Graph& graph, Dialect dialect, const State& state, LinkId link);

/// Walks a given route, blind to signs. It carries on from whichever node of the route it is put
/// on, the next one ahead if the route passes twice. Off the route it is lost, and stops.
class Follower final : public Agent {
 public:
  Follower(const Graph& graph, Dialect dialect, std::vector<NodeId> route)
      : graph_(&graph), dialect_(dialect), route_(std::move(route)) {}

  Action act(const State& state) override;

 private:
  const Graph* graph_;
  Dialect dialect_;
  std::vector<NodeId> route_;
  std::ptrdiff_t progress_ = 0;
};

}  // namespace rulenav
