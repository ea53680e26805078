#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "rulenav/shield/loop_check.h"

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

  explicit StreetMemory(std::shared_ptr<const LoopCheck> loop_check)
      : loop_check_(std::move(loop_check)) {}

  void observe(const Situation& situation);
  /// The next place is then like the first.
  void clear() { *this = StreetMemory(loop_check_); }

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
  };
  /// An exit of a place that was taken for new, and the same exit of the place that it really is.
  using Twins = std::vector<std::pair<Stance, Stance>>;

  PlaceIndex locate(const Situation& situation, std::optional<Stance> departure);
  /// If the street just driven can be one that was entered before from its other end, and not
  /// followed through: the places that the two have in common.
  std::optional<Twins> twins_of(Stance driven, Stance known) const;
  void merge(const Twins& twins);
  bool recognise(PlaceIndex index, const Place& seen);

  std::shared_ptr<const LoopCheck> loop_check_;
  std::vector<Entry> entries_;
  std::vector<double> step_lengths_;
  double step_error_ = 0;  ///< A running mean of the odometry's own figure.
  UTurns u_turns_ = UTurns::kAnywhere;
  Pose pose_;
  Stance here_;
  std::vector<ExitIndex> remembered_exits_;
};

}  // namespace rulenav
