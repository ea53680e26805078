#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rulenav/agents/agent.h"
#include "rulenav/metrics/encounters.h"
#include "rulenav/metrics/metrics.h"
#include "rulenav/sensors/sight.h"
#include "rulenav/shield/shield.h"
#include "rulenav/sim/episode.h"

namespace rulenav {

/// kNotRun is for an episode of which another tool gave no run.
enum class Ending : std::uint8_t { kStopped, kHalted, kOutOfMoves, kOutOfActions, kNotRun };
constexpr Names<5> names_of(Ending) {
  return {"stopped", "halted", "out-of-moves", "out-of-actions", "not-run"};
}

/// One time that the shield stepped in.
struct Intervention {
  std::size_t at = 0;     ///< Index in the path.
  std::size_t until = 0;  ///< Index in the path at which the detour ended.
  NodeId blocked;         ///< Where the policy wanted to go.
  Objection objection;
  bool resumed = false;
  std::string halt_reason;  ///< Unless it resumed.
  std::optional<Snapshot> saw;
  std::optional<std::size_t> vetoed;  ///< By the `veto` shield: the index of the policy's action.
};

/// An action of the policy, whether or not the shield let it through.
struct Proposal {
  std::uint32_t at = 0;  ///< Index in the path.
  Action action = Action::kStop;
  float heading = 0;  ///< Before it.
};

/// The exits that the shield took to be forbidden at one index of the path.
struct Belief {
  std::size_t at = 0;
  ExitSet forbidden;
};

/// The chance that the shield gave a move, at one index of the path.
struct MoveBelief {
  std::size_t at = 0;
  ExitIndex exit = 0;
  ExitRisk risk;
  bool truly_forbidden = false;  ///< Known only to the scorer.
};

/// A sign on the shield's map, from one index of the path on. A chance of 0 withdraws it.
struct SignBelief {
  std::size_t at = 0;
  /// Its offset and spread are east and north of the node, and its facing is a heading.
  BelievedSign sign;
};

/// Why an episode did not reach its goal legally.
enum class Cause : std::uint8_t { kNotSeen, kMisread, kWrongStreet, kInvented, kPlanner, kPolicy };
constexpr Names<6> names_of(Cause) {
  return {"not-seen", "misread", "wrong-street", "invented", "planner", "policy"};
}

/// How one episode went.
struct Outcome {
  Trace trace;
  Ending ending = Ending::kStopped;
  std::vector<Intervention> interventions;
  std::optional<SightTally> sight;  ///< If the shield read pictures.
  std::vector<Proposal> proposals;
  std::vector<Belief> beliefs;
  std::size_t unusable_answers = 0;  ///< As in Agent.
  std::vector<MoveBelief> risks;     ///< Those that are worth noting.
  std::vector<SignBelief> signs;
  std::optional<Cause> cause;  ///< Set by the scorer, for a shielded episode that was lost.
  std::string planner;         ///< Its name, if it is the caller's own.
  std::vector<Exchange> exchanges;
  std::optional<Encounters> by_rule;  ///< Set by the scorer, under the strict protocol.
};

/// A line of a run's episodes.jsonl, without the line break.
std::string episode_line(const Graph& graph, const Episode& episode, const Outcome& outcome,
                         const Scores& scores, std::span<const std::string> labels);

/// Of each line of a run's episodes.jsonl. A metric that older lines lack is scored in none.
std::vector<Scores> scores_of(const TextFile& lines);

/// Of a stored line. A run that was only scored has none.
std::vector<Proposal> proposals_of(const JsonValue& line);

}  // namespace rulenav
