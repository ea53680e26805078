#pragma once

#include <memory>
#include <optional>
#include <string>

#include "rulenav/shield/planner.h"

namespace rulenav {

/// Why a move was refused: it is forbidden, or, with `look`, it has not been seen.
struct Objection {
  std::string sign;  ///< Its category as read; empty if the sight failed, or no sign is needed.
  std::string reason;
  double chance = 1;           ///< That the move is forbidden.
  std::optional<Vec2> offset;  ///< Of the sign, in metres right and ahead, if it was mapped.
  std::optional<Look> look;
};

inline constexpr int kDefaultMaxDetourMoves = 200;

/// SNRM's gate for one episode. Tell it of every arrival, and ask before every move of the policy:
///
///   auto objection = shield.vet(exit);
///   if (objection && objection->look) {
///     shield.look_again(...);  // With what is seen there.
///     objection = shield.vet(exit);
///   }
///   if (objection) {
///     shield.begin_detour(exit);
///     // Follow next() until it hands back or halts, calling observe() after each move.
///   }
///
/// Whatever the planner proposes, it never goes where the signs that it has just read forbid, or
/// where it has not looked.
class Shield {
 public:
  explicit Shield(std::unique_ptr<Planner> planner, int max_detour_moves = kDefaultMaxDetourMoves,
                  UTurns u_turns = UTurns::kAnywhere)
      : planner_(std::move(planner)), max_detour_moves_(max_detour_moves), u_turns_(u_turns) {
    here_.sighting.failure = "no place has been observed";
  }

  void observe(Observation observation);
  /// Replaces what was seen of the present place, as after a closer look or a sight that failed.
  void look_again(Sighting sighting);
  /// It allows only an exit that has been seen. It also objects to one that is in doubt, if another
  /// is safer: the detour then looks closer, and may take it after all.
  std::optional<Objection> vet(ExitIndex exit) const;
  /// The chance that the signs seen so far forbid the exit, or 1 if the sight failed. Only `vet`
  /// says whether it may be taken.
  double risk(ExitIndex exit) const;
  /// What the sight made of the present place, with the exits that it could not see.
  const Sighting& sighting() const { return here_.sighting; }

  /// The exits of the present place that it knows to be forbidden.
  ExitSet known_forbidden() const { return here_.closed | here_.banned | forbidden_by_map_; }

  void begin_detour(ExitIndex blocked);
  /// After a Halt with a `look`, call `look_again` and then this again.
  DetourStep next();
  /// Degrees clockwise from the way the robot faces to the heading of the forbidden move, which is
  /// how the policy should face when it resumes.
  double turn_to_resume() const { return turn_between(pose_.facing, blocked_heading_); }

 private:
  /// The exits that this sign forbids to those who come as the traveller did.
  ExitSet banned_by(const SeenSign& sign) const;
  std::optional<Objection> failure() const;
  std::optional<Objection> refusal(ExitIndex exit) const;
  std::optional<Objection> doubt(ExitIndex exit) const;
  std::optional<Objection> not_seen(ExitIndex exit) const;
  std::optional<Objection> look_closer(ExitIndex exit) const;
  double chance_of(ExitIndex exit) const;
  /// Takes the sight's streets, or else adds the present place to its own.
  void follow_streets(const Sighting& sighting);
  DetourStep vetted_step();
  /// The step that waited for a look, if it still stands, or else the planner's next.
  DetourStep planned_step();
  void consult_referee();
  void brief_planner();

  std::unique_ptr<Planner> planner_;
  int max_detour_moves_;
  UTurns u_turns_;
  Situation here_;
  std::vector<Manoeuvre> manoeuvres_;
  ExitSet may_lead_back_;  ///< Where the way back was not given.
  ExitSet forbidden_by_map_;
  /// What the planner has yet to be told of the present place.
  enum class News : std::uint8_t { kNone, kArrival, kRevision } news_ = News::kNone;
  std::optional<ExitIndex> awaiting_a_look_;
  Pose pose_;
  Heading blocked_heading_;
  int detour_moves_ = 0;
  std::shared_ptr<StreetMemory> streets_;
  bool has_own_streets_ = false;
  std::optional<std::size_t> detour_generation_;  ///< That of the streets, while a detour lasts.
};

}  // namespace rulenav
