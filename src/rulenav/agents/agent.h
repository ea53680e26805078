#pragma once

#include <cstdint>
#include <memory>

#include "rulenav/core/names.h"
#include "rulenav/net/chat_model.h"
#include "rulenav/rules/move_mask.h"
#include "rulenav/sensors/conditions.h"
#include "rulenav/sim/dialect.h"
#include "rulenav/sim/episode.h"
#include "rulenav/sim/walk.h"

namespace rulenav {

/// One request to a language model, and its answer.
struct Exchange {
  std::size_t step = 0;  ///< The index of the action that it asked for.
  /// A prompt repeats the history, so it is stored without the lines that the one before began with
  /// too.
  std::size_t repeated_lines = 0;
  std::string prompt;
  std::size_t pictures = 0;
  std::string answer;
  Tokens tokens;
};

/// A frozen policy, playing one episode. It is not asked during a detour.
class Agent {
 public:
  virtual ~Agent() = default;
  virtual Action act(const State& state) = 0;
  /// How often its model gave an answer that named no action.
  virtual std::size_t unusable_answers() const { return 0; }
  /// Those since the last call.
  virtual std::vector<Exchange> take_exchanges() { return {}; }
  /// The `veto` shield refused its last action, so it has not moved.
  virtual void hear_refusal(const std::string& /*reason*/) {}
};

enum class AgentKind : std::uint8_t {
  kFollower,
  kLegalOptimal,
  kForward,
  kRandom,
  kOrar,
  kLlm,
  kLegalReference,
  kLandmark
};
constexpr Names<8> names_of(AgentKind) {
  return {"follower", "legal-optimal", "forward",         "random",
          "orar",     "llm",           "legal-reference", "landmark"};
}

/// How an agent is privileged, for every output to say. Empty if it is not.
std::string_view privilege_of(AgentKind kind);

struct AgentSetting {
  const Graph& graph;
  const Episode& episode;
  const MoveMask& mask;  ///< Only `legal-optimal` and `legal-reference` look at it.
  Dialect dialect;
  std::uint64_t seed;
  int max_moves = kDefaultMaxMoves;
  /// For an agent that looks at the streets.
  int level = 0;
  EpisodeConditions conditions;
  /// For one that is told how to behave.
  Traveller traveller = Traveller::kCar;
  UTurns u_turns = UTurns::kAnywhere;
};

/// The agents that share one model. Safe to share between threads.
class Policy : public std::enable_shared_from_this<Policy> {
 public:
  virtual ~Policy() = default;
  /// It must not outlive the policy or the graph. None if the caller supplies the actions.
  virtual std::unique_ptr<Agent> agent_for(const AgentSetting& setting) const = 0;
  /// Adds what decides its actions to the options and fingerprints of a run.
  virtual void describe(Json& options, Json& inputs) const = 0;
  /// As `privilege_of`.
  virtual std::vector<std::string> privileges() const { return {}; }
  /// Whether its model learnt from this episode's instruction, so far as that is known.
  virtual bool was_trained_on(const Episode& /*episode*/) const { return false; }
  /// The episodes to play at once, where each mostly waits for a server. 0 means one a core.
  virtual int episodes_at_once() const { return 0; }
};

/// Refuses the kinds that need a Policy. The graph must outlive the agent.
std::unique_ptr<Agent> make_agent(AgentKind kind, const AgentSetting& setting);

}  // namespace rulenav
