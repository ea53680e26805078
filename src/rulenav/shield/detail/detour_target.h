#pragma once

#include "rulenav/shield/detail/known_ways.h"
#include "rulenav/shield/planner.h"

namespace rulenav::exploring {

/// The move that was refused.
struct Conflict {
  Stance exit;
  Closures closures = Closures::kLink;
  double step = 0;  ///< The usual length of a move there.
  /// Metres along the exit to the sign that closes it. The way may be open up to there.
  double to_the_sign = 0;
  std::optional<Heading> approach;  ///< The way that the policy came.
};

/// Where a detour should end, as far as the memory knows. The memory must outlive it, and must not
/// change.
class DetourTarget {
 public:
  DetourTarget(const StreetMemory& memory, const Conflict& conflict);

  /// Whether it is the street's next junction, rather than the place beyond the closure.
  bool is_a_junction() const { return is_a_junction_; }
  /// The unexplored exit behind which it lies, unless it is known.
  const std::optional<Stance>& open_end() const { return open_end_; }
  /// The last that is known of the way to it: a point and heading on the street.
  const Pose& last_known() const { return last_known_; }
  /// The standard deviation of a place's position from there.
  double drift_at(PlaceIndex place) const {
    return memory_->drift_over(std::max(moves_[place], 0));
  }
  bool is_on_its_street(PlaceIndex place) const {
    return std::ranges::contains(street_, place, &Stance::place);
  }
  /// Whether a place off the known street may stand for it. Where one link is closed, that is only
  /// if the street is shut from that side too.
  bool may_be(PlaceIndex place, const KnownWays& known) const;
  /// Of handing back at a place that is surely on the street, if one may. `hurry` is from 1 up.
  std::optional<double> price_at(PlaceIndex place, const ExplorePrices& prices, double hurry) const;

 private:
  bool is_next_beyond(PlaceIndex place) const;

  const StreetMemory* memory_;
  PlaceIndex conflict_;
  bool is_a_junction_;
  double step_;
  std::vector<Stance> street_;       ///< What is known of it, up to its next junction.
  std::size_t before_the_sign_ = 0;  ///< The number of those places.
  std::optional<Stance> open_end_;
  Pose last_known_;
  std::vector<int> moves_;  ///< By place, from the last that is known.
};

}  // namespace rulenav::exploring
