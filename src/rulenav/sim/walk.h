#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "rulenav/rules/rules.h"
#include "rulenav/sim/dialect.h"

namespace rulenav {

/// How violations and exposures are counted, and when an episode is over. See docs/metrics.md.
enum class Protocol : std::uint8_t {
  kStrict,   ///< A forbidden move happens and is counted, whoever chose it.
  kRelease,  ///< The authors': it is counted and prevented, and detours go unchecked.
};
constexpr Names<2> names_of(Protocol) { return {"strict", "release"}; }

inline constexpr int kDefaultMaxMoves = 300;
inline constexpr int kMaxPathNodes = 20'000;

struct WalkOptions {
  Protocol protocol = Protocol::kStrict;
  Dialect dialect = Dialect::kVelma;
  /// Under the strict protocol. Detours are included.
  int max_moves = kDefaultMaxMoves;
  /// Of the policy. By default 60 under the release's protocol; under the strict one four times
  /// `max_moves`, which only ends a policy that turns for ever.
  std::optional<int> max_actions;

  int action_limit() const;
};

/// What an agent did.
struct Trace {
  std::vector<NodeId> path;
  Heading heading;
  int exposures = 0;
  /// For each violation, the index in `path` of the node where it was committed.
  std::vector<std::size_t> violations;
};

/// One episode in progress. The graph and the rules must outlive it.
class Walk {
 public:
  Walk(const Graph& graph, const Rules& rules, const WalkOptions& options, NodeId start,
       Heading heading);

  /// Carries out an action of the policy.
  void act(Action action);
  /// Counts an action of the policy that a shield refused.
  void forfeit_action() { ++actions_; }
  /// After such an action, with no detour: it stands as if the way had been blocked.
  void stay() { state_.just_took = {}; }
  /// Makes a move that is not the policy's action: a step of a detour, or of a recorded path.
  void take(LinkId link);
  /// Turns on the spot, to stand as if just come by the link whose heading is nearest `heading`.
  /// The rules still go by the link that was really taken.
  void resume_as_if_heading(Heading heading);

  /// The link that an action of the policy commits it to, if any. Under the release's protocol that
  /// includes the link that a turn would face, since the protocol then turns the agent elsewhere.
  LinkId link_proposed_by(Action action) const;

  /// Ground truth: whether the action would be counted as a violation.
  bool would_violate(Action action) const;

  const Graph& graph() const { return *graph_; }
  const State& state() const { return state_; }
  /// The link last taken; none at the start.
  LinkId arrival() const { return arrival_; }
  const Trace& trace() const { return trace_; }
  bool out_of_moves() const;
  bool out_of_actions() const { return actions_ >= options_.action_limit(); }

 private:
  ExitSet forbidden() const { return rules_->mask().forbidden(state_.node, arrival_, trail_); }
  bool is_exposed() const { return rules_->mask().exposes(state_.node, arrival_, trail_); }
  void enter(const State& next);

  const Graph* graph_;
  const Rules* rules_;
  WalkOptions options_;
  State state_;
  LinkId arrival_;
  Trail trail_;
  int actions_ = 0;
  Trace trace_;
};

}  // namespace rulenav
