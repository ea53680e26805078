#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "rulenav/mapping/loop_check.h"
#include "rulenav/mapping/observation.h"

namespace rulenav {

/// The places that the robot has been to or was given, how they join, and what their signs forbid.
/// Exits are numbered as they were on a place's first visit.
class StreetMemory {
 public:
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

  /// The robot has come to a place, which it may know again. `closed` is what it is sure of there.
  void arrive(const Arrival& arrival, std::vector<float> appearance = {}, ExitSet closed = {});
  /// Or to one that it was given, with the exits in that order. `pose` is where it is there.
  void arrive_at(PlaceIndex place, const Arrival& arrival, const Pose& pose);
  PlaceIndex add(Place place);
  void join(Stance exit, Stance beyond) { places_[exit.place].beyond[exit.entry.value()] = beyond; }

  /// Notes what is certain at the present place. It adds up over visits, since a sign that is
  /// overlooked now still stands.
  void note(const Situation& situation);
  /// Replaces what was believed of a move from here. `closed` is the part of its chance that holds
  /// whichever way one comes.
  void believe(ExitIndex exit, double chance, double closed, bool refused);

  /// So that memory and time stay bounded. It waits for a junction, so that no one-way street is
  /// forgotten half way, and for the end of a detour.
  bool is_full(const Arrival& next) const;
  void set_in_detour(bool in_detour) { in_detour_ = in_detour; }
  /// The next place is then like the first, but for its pose.
  void clear();
  /// How often it has been cleared.
  std::size_t generation() const { return generation_; }

  const Pose& pose() const { return pose_; }
  void set_pose(const Pose& pose) { pose_ = pose; }
  /// If the latest place closed a loop.
  const std::optional<Correction>& correction() const { return correction_; }
  const Stance& here() const { return here_; }
  /// Some of these may have turned out to be others. They have no exits.
  std::size_t size() const { return places_.size(); }
  std::span<const Place> places() const { return places_; }
  /// What a stance is called now, if its place has turned out to be one that was known before.
  Stance resolved(Stance stance) const;
  const Place& place(PlaceIndex index) const { return places_[index]; }
  /// Nothing for an exit that is unexplored.
  const std::optional<Stance>& beyond(PlaceIndex place, ExitIndex exit) const {
    return places_[place].beyond[exit];
  }
  /// As far as is known: an approach that was never tried is taken to be free.
  ExitSet forbidden(const Stance& stance) const;
  /// Those of them that rest on a belief which a second visit has not yet borne out.
  ExitSet unchecked(const Stance& stance) const;
  /// The chance, as last believed, that a move is forbidden.
  double risk(const Stance& stance, ExitIndex exit) const;
  UTurns u_turns() const { return u_turns_; }
  /// That quantile of the latest moves' lengths, in metres.
  double usual_step(double quantile = 0.5) const;
  bool has_moved() const { return !step_lengths_.empty(); }
  /// The fewest moves from a place to each other by known links, whatever the signs; -1 if none.
  std::vector<int> moves_from(PlaceIndex start) const;
  /// The standard deviation, in metres, of one place's position from another so many moves away.
  double drift_over(int moves) const;

  MapPlace map_place() const { return {here_.place, remembered_exits_}; }
  /// Between the numbering of the latest observation and that of the memory.
  ExitIndex remembered_exit(ExitIndex observed) const { return remembered_exits_[observed]; }
  ExitIndex observed_exit(ExitIndex remembered) const;

 private:
  struct Belief {
    double chance = 0;
    bool refused = false;
  };
  /// What is known of the moves from a place, for all who come there or for one way in.
  struct Moves {
    ExitSet certain;
    std::vector<Belief> believed;  ///< By exit.
    int visits = 0;

    ExitSet refused() const;
  };
  struct Entry {
    Moves closed;
    std::vector<Moves> banned;   ///< By entry exit, then once more for no entry.
    std::vector<Stance> became;  ///< By exit, if the place turned out to be another.
  };
  /// An exit of a place that was taken for new, and the same exit of the place that it really is.
  using Twins = std::vector<std::pair<Stance, Stance>>;

  /// A ban on all who came into an intersection as the robot did. Places do not say where that
  /// ends, so it is kept until the robot is well away, by another street than it came.
  struct BanAcross {
    Stance exit;
    std::deque<PlaceIndex> came_by;
  };

  const Moves& bans_at(const Stance& stance) const {
    return entries_[stance.place].banned[stance.entry.value_or(place(stance.place).exits.size())];
  }
  Moves& bans_at(const Stance& stance) {
    return entries_[stance.place].banned[stance.entry.value_or(place(stance.place).exits.size())];
  }
  void stand_at(PlaceIndex place, const Arrival& arrival);
  PlaceIndex locate(Place seen, std::optional<ExitIndex> way_back, std::optional<Stance> departure);
  /// If the street just driven can be one that was entered before from its other end, and not
  /// followed through: the places that the two have in common.
  std::optional<Twins> twins_of(Stance driven, Stance known) const;
  void merge(const Twins& twins);
  /// `ends` are the known place at which a loop closed, and the place before.
  void correct(const Pose& reckoned, std::pair<PlaceIndex, PlaceIndex> ends);
  /// If the exits match, takes this to be the known place, and resets the pose to its stored one.
  bool recognise(PlaceIndex index, const Place& seen);

  std::vector<Place> places_;
  std::vector<Entry> entries_;  ///< By place.
  std::size_t generation_ = 0;
  bool in_detour_ = false;
  std::vector<double> step_lengths_;
  double step_error_ = 0;  ///< A running mean of the odometry's own figure.
  UTurns u_turns_ = UTurns::kAnywhere;
  Pose pose_;
  Stance here_;
  std::vector<ExitIndex> remembered_exits_;
  std::deque<PlaceIndex> latest_places_;
  std::vector<BanAcross> bans_across_;
  std::optional<Correction> correction_;
};

}  // namespace rulenav
