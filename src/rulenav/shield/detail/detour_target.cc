#include "rulenav/shield/detail/detour_target.h"

#include "rulenav/shield/detail/explore_constants.h"

namespace rulenav::exploring {

DetourTarget::DetourTarget(const StreetMemory& memory, Stance blocked, Closures closures,
                           double step, double hurry)
    : memory_(&memory),
      blocked_(blocked),
      ahead_(memory.place(blocked.place).exits[blocked.entry.value()]),
      seeks_junction_(closures == Closures::kStreet &&
                      memory.place(blocked.place).closed[blocked.entry.value()]),
      step_(step),
      hurry_(hurry) {
  for (Stance leaving = blocked; street_.size() < memory.size();) {
    const auto& next = memory.beyond(leaving.place, leaving.entry.value());
    if (!next && (seeks_junction_ || street_.empty())) open_end_ = leaving;
    if (!next) break;
    street_.push_back(*next);
    if (!next->entry || memory.place(next->place).exits.size() != 2) break;
    leaving = {next->place, 1 - *next->entry};
  }
  moves_ = memory.moves_from(open_end_.value_or(blocked).place);
}

Vec2 DetourTarget::offset_of(PlaceIndex place) const {
  return body_from_world(memory_->place(place).position - memory_->place(blocked_.place).position,
                         ahead_);
}

Vec2 DetourTarget::direction_of(PlaceIndex place, ExitIndex exit) const {
  return body_from_world(unit_vector(memory_->place(place).exits[exit]), ahead_);
}

double DetourTarget::price_at_open_end() const {
  // To be sure of a street's far end one drives down the street, and must then go round again.
  return seeks_junction_ ? kPriceOfGoingRound : 0;
}

double DetourTarget::fit_of(PlaceIndex place, ExitIndex exit) const {
  const Stance& end = open_end_.value();
  const Vec2 gap = offset_of(place) - offset_of(end.place);
  const Vec2 onwards = direction_of(end.place, end.entry.value());
  const Vec2 back = direction_of(place, exit);
  const double drift = memory_->drift_over(std::max(moves_[place], 0));
  if (dot(gap, onwards) < -drift) return 0;
  const double aside = std::hypot(kAskew * kRadiansPerDegree * gap.length(), 1 + drift);
  const double turn =
      angle_between(heading_of(back).opposite(), heading_of(onwards)) / (2 * kAskew);
  const double misfit =
      (std::pow(cross(gap, onwards), 2) + std::pow(cross(gap, back), 2)) / (aside * aside) +
      turn * turn;
  return std::min(std::exp(-misfit / 2) / kFullFit, 1.0);
}

double DetourTarget::chance_of_a_junction_before(PlaceIndex place) const {
  constexpr double kClear = 15;
  constexpr double kFarthestSideStreet = 200;
  const Vec2 start = offset_of(open_end_.value().place);
  const Vec2 street = offset_of(place) - start;
  const double length = street.length();
  double chance = kChanceOfMeeting * (1 - std::exp(-length / kUsualBlock));
  for (PlaceIndex other = 0; other < memory_->size(); ++other) {
    const Vec2 from = offset_of(other) - start;
    const double before = dot(from, street) / length;
    if (other != place && memory_->place(other).exits.size() > 2 && before > kClear / 2 &&
        before < length - kClear / 2 && std::abs(cross(from, street)) / length < kClear / 2) {
      return 1;
    }
    for (ExitIndex exit = 0; exit < memory_->place(other).exits.size(); ++exit) {
      if (memory_->beyond(other, exit)) continue;
      // A side street that was seen elsewhere, and points across this one.
      const Vec2 direction = direction_of(other, exit);
      const double across = cross(direction, street);
      if (std::abs(across) <= length / 2) continue;
      const double reach = cross(street, from) / across;
      const double along = length * cross(direction, from) / across;
      if (reach > 0 && reach < kFarthestSideStreet && along > kClear && along < length - kClear)
        chance = kChanceOfMeeting;
    }
  }
  return chance;
}

std::optional<double> DetourTarget::price_on_known_street(PlaceIndex place) const {
  const auto at = std::ranges::find(street_, place, &Stance::place);
  if (at == street_.end()) return std::nullopt;
  if (seeks_junction_)
    return !open_end_ && at + 1 == street_.end() ? std::optional(0.0) : std::nullopt;
  // Each place that is skipped may be the goal. Each closure that is not costs another way round.
  const auto closures = std::count_if(at, street_.end(), [&](const Stance& each) {
    return each.entry && memory_->place(each.place).exits.size() == 2 &&
           memory_->place(each.place).closed[1 - *each.entry];
  });
  return kPriceOfSkipping / hurry_ * step_ * static_cast<double>(at - street_.begin()) +
         kPriceOfGoingRound * static_cast<double>(closures);
}

std::optional<double> DetourTarget::price_of_handing_back(const Stance& stance) const {
  if (const auto price = price_on_known_street(stance.place)) return price;
  const Place& place = memory_->place(stance.place);
  if (!open_end_ || stance.place == blocked_.place || stance.place == open_end_->place)
    return std::nullopt;
  if (seeks_junction_ ? place.exits.size() <= 2 : moves_[stance.place] == 1) return std::nullopt;

  double fit = 0;
  ExitIndex back = 0;
  for (ExitIndex exit = 0; exit < place.exits.size(); ++exit) {
    const double own = memory_->beyond(stance.place, exit) ? 0 : fit_of(stance.place, exit);
    if (own > fit) back = exit;
    fit = std::max(fit, own);
  }
  if (fit < kLeastFit) return std::nullopt;
  if (seeks_junction_) {
    const double junction = chance_of_a_junction_before(stance.place);
    if (junction == 1) return std::nullopt;
    // A street that is closed both ways cannot be driven down to make sure.
    const double risk =
        (1 - fit * (1 - kChanceOfTurningOff * junction)) * (place.closed[back] ? kRiskWhenShut : 1);
    return offset_of(stance.place).length() + risk * kPriceOfAWrongPlace / hurry_;
  }
  // Under drift it is better to stop short than to pass the target.
  const double skipped = offset_of(stance.place).y - kTargetSteps * step_ -
                         memory_->drift_over(std::max(moves_[stance.place], 0));
  if (skipped <= 0) return 0;
  // The street is shut from this side too, so this may be as near as one can get.
  if (memory_->forbidden(stance)[back])
    return (kPriceOfSkippingWhenShut * skipped + (1 - fit) * kPriceOfAWrongPlace) / hurry_;
  return std::nullopt;
}

}  // namespace rulenav::exploring
