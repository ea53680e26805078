#include "rulenav/shield/detail/detour_target.h"

namespace rulenav::exploring {

DetourTarget::DetourTarget(const StreetMemory& memory, const Conflict& conflict)
    : memory_(&memory), conflict_(conflict.exit.place), step_(conflict.step) {
  PlaceIndex last_place = conflict_;
  const Place& origin = memory.place(conflict.exit.place);
  const ExitIndex blocked = conflict.exit.entry.value();
  is_a_junction_ = conflict.closures == Closures::kStreet && origin.closed[blocked];
  const auto short_of_the_sign = [&](Vec2 point) {
    return conflict.to_the_sign - (point - origin.position).length();
  };
  for (Stance leaving = conflict.exit; street_.size() < memory.size();) {
    const bool is_short = is_a_junction_ || before_the_sign_ == street_.size();
    const auto& next = memory.beyond(leaving.place, leaving.entry.value());
    if (is_short) {
      last_place = leaving.place;
      last_known_ = {memory.place(leaving.place).position,
                     memory.place(leaving.place).exits[leaving.entry.value()]};
      if (!next) open_end_ = leaving;
    }
    if (!next) break;
    street_.push_back(*next);
    const Place& place = memory.place(next->place);
    if (!next->entry || place.exits.size() != 2) break;
    if (is_short && short_of_the_sign(place.position) > 0) ++before_the_sign_;
    leaving = {next->place, 1 - *next->entry};
  }
  const double further = std::max(short_of_the_sign(last_known_.position) - 0.8 * step_, 0.0);
  if (!is_a_junction_)
    last_known_.position = last_known_.position + further * unit_vector(last_known_.facing);
  moves_ = memory.moves_from(last_place);
}

bool DetourTarget::may_be(PlaceIndex index, const KnownWays& known) const {
  const Place& place = memory_->place(index);
  if (index == conflict_ || is_on_its_street(index) || place.exits.empty()) return false;
  const Heading back = heading_of(last_known_.position - place.position);
  const ExitIndex exit = place.exit_nearest(back);
  const auto& next = place.beyond[exit];
  // A known link leads nearer, and so does an unexplored one that may be taken.
  return is_a_junction_ || (next ? place.closed[exit] : !known.out_by().contains({index, exit}));
}

bool DetourTarget::is_next_beyond(PlaceIndex index) const {
  // A place within this many usual steps is the target, and not the one after it.
  constexpr double kTargetSteps = 1.5;
  constexpr double kMostAskew = 35;
  const Place& place = memory_->place(index);
  if (is_a_junction_ || !open_end_ || moves_[index] < 2 || place.exits.empty()) return false;
  // Under drift it is better to stop short than to pass the target.
  const double drift = drift_at(index);
  const auto [aside, along] =
      body_from_world(place.position - last_known_.position, last_known_.facing);
  const ExitIndex back = place.exit_nearest(last_known_.facing.opposite());
  return along > -drift && along <= kTargetSteps * step_ + drift && !place.beyond[back] &&
         std::abs(aside) < 0.4 * step_ + 3 * drift &&
         angle_between(place.exits[back].opposite(), last_known_.facing) < kMostAskew;
}

std::optional<double> DetourTarget::price_at(PlaceIndex place, const ExplorePrices& prices,
                                             double hurry) const {
  if (is_next_beyond(place)) return 0;
  const auto at = std::ranges::find(street_, place, &Stance::place);
  if (at == street_.end() || (is_a_junction_ && (open_end_ || at + 1 != street_.end())))
    return std::nullopt;
  if (is_a_junction_) return 0;
  // Each place that is skipped may be the goal. Each closure that is not costs another way round.
  const auto closures = std::count_if(at, street_.end(), [&](const Stance& each) {
    return each.entry && memory_->place(each.place).exits.size() == 2 &&
           memory_->place(each.place).closed[1 - *each.entry];
  });
  const double skipped =
      static_cast<double>(at - street_.begin() - std::ptrdiff_t(before_the_sign_));
  return prices.skipping / hurry * step_ * std::max(skipped, 0.0) +
         prices.going_round * std::max(static_cast<double>(closures), skipped < 0 ? 1.0 : 0.0);
}

}  // namespace rulenav::exploring
