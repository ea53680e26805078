#pragma once

#include <cstdint>
#include <memory>

#include "rulenav/core/names.h"
#include "rulenav/rules/move_mask.h"
#include "rulenav/sim/dialect.h"
#include "rulenav/sim/episode.h"

namespace rulenav {

/// A frozen policy, playing one episode. It is not asked during a detour.
class Agent {
 public:
  virtual ~Agent() = default;
  virtual Action act(const State& state) = 0;
};

enum class AgentKind : std::uint8_t { kFollower, kLegalOptimal, kForward, kRandom };
constexpr Names<4> names_of(AgentKind) {
  return {"follower", "legal-optimal", "forward", "random"};
}

/// How an agent is privileged, for every output to say. Empty if it is not.
std::string_view privilege_of(AgentKind kind);

struct AgentSetting {
  const Graph& graph;
  const Episode& episode;
  const MoveMask& mask;  ///< Only `legal-optimal` looks at it.
  Dialect dialect;
  std::uint64_t seed;
};

/// The graph must outlive the agent.
std::unique_ptr<Agent> make_agent(AgentKind kind, const AgentSetting& setting);

}  // namespace rulenav
