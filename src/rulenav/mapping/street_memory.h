#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "rulenav/mapping/loop_check.h"

namespace rulenav {

/// The places that the robot has been to, how they join, and what their signs forbid.
/// Exits are numbered as they were on a place's first visit.
class StreetMemory {
 public:
  using PlaceIndex = std::size_t;

  /// Being at a place, having come in by one of its exits, or by none that is known.
  struct Stance {
    PlaceIndex place = 0;
    std::optional<ExitIndex> entry;

    auto operator<=>(const Stance&) const = default;
  };

  /// What a closed loop showed the odometry to have erred by. It is shared out along the loop.
  struct Correction {
    Pose reckoned;
    Pose known;
    std::vector<double> shares;  ///< By place, from 0 to 1.

    Vec2 moved(Vec2 point, PlaceIndex near) const;
    double turn(PlaceIndex near) const {
      return shares[near] * turn_between(reckoned.facing, known.facing);
    }
  };

  explicit StreetMemory(std::shared_ptr<const LoopCheck> loop_check)
      : loop_check_(std::move(loop_check)) {}

  void observe(const Situation& situation);
  /// Takes in what another look at the present place has shown.
  void revise(const Situation& situation);
  /// The next place is then like the first, but for its pose.
  void clear();

  const Pose& pose() const { return pose_; }
  /// If the latest place closed a loop.
  const std::optional<Correction>& correction() const { return correction_; }
  const Stance& here() const { return here_; }
  /// Some of these may have turned out to be others. They have no exits.
  std::size_t size() const { return entries_.size(); }
  /// What a stance is called now, if its place has turned out to be one that was known before.
  Stance resolved(Stance stance) const;
  const Place& place(PlaceIndex index) const { return entries_[index].place; }
  /// Nothing for an exit that is unexplored.
  const std::optional<Stance>& beyond(PlaceIndex place, ExitIndex exit) const {
    return entries_[place].beyond[exit];
  }
  /// As far as is known: an approach that was never tried is taken to be free.
  ExitSet forbidden(const Stance& stance) const;
  /// The chance, as last reported, that an exit is forbidden all the same.
  double risk(PlaceIndex place, ExitIndex exit) const { return entries_[place].risks[exit]; }
  UTurns u_turns() const { return u_turns_; }
  /// The median length of the latest moves, in metres.
  double usual_step() const;
  /// The fewest moves from a place to each other by known links, whatever the signs; -1 if none.
  std::vector<int> moves_from(PlaceIndex start) const;
  /// The standard deviation, in metres, of one place's position from another so many moves away.
  double drift_over(int moves) const;

  /// Between the numbering of the latest observation and that of the memory.
  ExitIndex remembered_exit(ExitIndex observed) const { return remembered_exits_[observed]; }
  ExitIndex observed_exit(ExitIndex remembered) const;

 private:
  struct Entry {
    Place place;
    std::vector<std::optional<Stance>> beyond;
    std::vector<ExitSet> banned;  ///< By entry exit, then once more for no entry.
    std::vector<Stance> became;   ///< By exit, if the place turned out to be another.
    ExitSet surely_closed;        ///< The rest of `place.closed` may be withdrawn.
    std::vector<ExitSet> believed_banned;
    std::vector<double> risks;
  };
  /// One that a sight may yet revise its belief of.
  struct Visit {
    std::size_t id;
    Stance stance;
    std::vector<ExitIndex> exits;
  };
  /// An exit of a place that was taken for new, and the same exit of the place that it really is.
  using Twins = std::vector<std::pair<Stance, Stance>>;

  /// A ban on all who came into an intersection as the robot did. Places do not say where that
  /// ends, so it is kept until the robot is well away, by another street than it came.
  struct BanAcross {
    Stance exit;
    std::deque<PlaceIndex> came_by;
  };

  PlaceIndex locate(const Situation& situation, std::optional<Stance> departure);
  /// If the street just driven can be one that was entered before from its other end, and not
  /// followed through: the places that the two have in common.
  std::optional<Twins> twins_of(Stance driven, Stance known) const;
  void merge(const Twins& twins);
  /// `ends` are the known place at which a loop closed, and the place before.
  void correct(const Pose& reckoned, std::pair<PlaceIndex, PlaceIndex> ends);
  void believe(const Visit& visit, const VisitBelief& belief);
  bool recognise(PlaceIndex index, const Place& seen);

  std::shared_ptr<const LoopCheck> loop_check_;
  std::vector<Entry> entries_;
  std::vector<double> step_lengths_;
  double step_error_ = 0;  ///< A running mean of the odometry's own figure.
  UTurns u_turns_ = UTurns::kAnywhere;
  Pose pose_;
  Stance here_;
  std::vector<ExitIndex> remembered_exits_;
  std::deque<Visit> visits_;
  std::deque<PlaceIndex> latest_places_;
  std::vector<BanAcross> bans_across_;
  std::optional<Correction> correction_;
};

}  // namespace rulenav
