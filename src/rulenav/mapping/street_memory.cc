#include "rulenav/mapping/street_memory.h"

#include <ranges>

namespace rulenav {

namespace {

/// Odometry reports the error of each shift, and none of its heading or scale. Between them, these
/// are taken to add this share of the distance.
constexpr double kUnreportedDrift = 0.012;
constexpr double kClearOfAnIntersection = 18;  ///< Metres.
constexpr std::size_t kLatestPlaces = 12;
/// Some 40 km.
constexpr std::size_t kMostPlaces = 4'000;

Stance other_side(const Stance& stance) { return {stance.place, 1 - stance.entry.value()}; }

}  // namespace

Vec2 StreetMemory::Correction::moved(Vec2 point, PlaceIndex near) const {
  const Vec2 body = body_from_world(point - reckoned.position, reckoned.facing);
  return point + shares[near] * (known.position + world_from_body(body, known.facing) - point);
}

bool StreetMemory::is_full(const Arrival& next) const {
  return size() >= (next.exits.size() > 2 && !in_detour_ ? 1 : 2) * kMostPlaces;
}

void StreetMemory::clear() {
  StreetMemory empty;
  empty.pose_ = pose_;
  empty.generation_ = generation_ + 1;
  *this = std::move(empty);
}

void StreetMemory::arrive(const Arrival& arrival, std::vector<float> appearance, ExitSet closed) {
  correction_.reset();
  if (arrival.motion) pose_.advance(*arrival.motion);
  std::optional<Stance> departure;
  if (arrival.motion && !places_.empty()) {
    departure = {here_.place, remembered_exits_.at(arrival.motion->exit)};
    step_lengths_.push_back(arrival.motion->shift.length());
    step_error_ = std::lerp(step_error_, arrival.motion->error,
                            std::max(1 / static_cast<double>(step_lengths_.size()), 0.1));
  }
  Place seen = place_at(pose_, arrival.exits, std::move(appearance));
  seen.closed = closed;
  stand_at(locate(std::move(seen), arrival.way_back, departure), arrival);
  if (!departure) return;
  join(resolved(*departure), here_);
  if (here_.entry) join(here_, resolved(*departure));
}

void StreetMemory::arrive_at(PlaceIndex place, const Arrival& arrival, const Pose& pose) {
  if (!latest_places_.empty() && arrival.motion)
    step_lengths_.push_back(arrival.motion->shift.length());
  pose_ = pose;
  remembered_exits_ = std::ranges::to<std::vector>(std::views::iota(0UZ, arrival.exits.size()));
  stand_at(place, arrival);
}

void StreetMemory::stand_at(PlaceIndex index, const Arrival& arrival) {
  here_ = {index};
  if (arrival.way_back) here_.entry = remembered_exit(*arrival.way_back);
  ++entries_[index].closed.visits;
  ++bans_at(here_).visits;
  std::erase_if(bans_across_, [&](const BanAcross& ban) {
    return (place(index).position - place(ban.exit.place).position).length() >
               kClearOfAnIntersection &&
           !std::ranges::contains(ban.came_by, index);
  });
  latest_places_.push_back(index);
  if (latest_places_.size() > kLatestPlaces) latest_places_.pop_front();
}

PlaceIndex StreetMemory::add(Place place) {
  const Moves free{.believed = std::vector<Belief>(place.exits.size())};
  entries_.push_back({free, std::vector(place.exits.size() + 1, free)});
  places_.push_back(std::move(place));
  return size() - 1;
}

void StreetMemory::note(const Situation& situation) {
  u_turns_ = situation.u_turns;
  const std::vector<ExitRisk>& risks = situation.sighting.risks;
  const ExitSet across = situation.sighting.banned_across();
  Moves& closed = entries_[here_.place].closed;
  for (ExitIndex exit = 0; exit < std::min(remembered_exits_.size(), situation.exits.size());
       ++exit) {
    const Stance leaving{here_.place, remembered_exit(exit)};
    const ExitRisk told = exit < risks.size() ? risks[exit] : ExitRisk();
    // The belief may be another map's, or a second opinion may have waived it.
    if (exit < risks.size() && std::abs(told.chance - risk(here_, remembered_exit(exit))) > 1e-6)
      believe(remembered_exit(exit), told.chance, told.is_closure ? told.chance : 0, told.refused);
    if (told.refused) continue;
    if (situation.closed[exit]) closed.certain.set(remembered_exit(exit));
    // It may have come by another street this time.
    if (!across[exit]) std::erase_if(bans_across_, [&](auto& ban) { return ban.exit == leaving; });
    if (across[exit] && !std::ranges::contains(bans_across_, leaving, &BanAcross::exit))
      bans_across_.push_back({leaving, latest_places_});
    if (situation.banned[exit] && !across[exit]) bans_at(here_).certain.set(remembered_exit(exit));
  }
  places_[here_.place].closed = closed.certain | closed.refused();
}

void StreetMemory::believe(ExitIndex exit, double chance, double closed, bool refused) {
  Moves& closures = entries_[here_.place].closed;
  closures.believed[exit] = {closed, refused && 2 * closed >= chance};
  bans_at(here_).believed[exit] = {chance - closed, refused && 2 * closed < chance};
  places_[here_.place].closed = closures.certain | closures.refused();
}

ExitSet StreetMemory::Moves::refused() const {
  ExitSet exits;
  for (ExitIndex exit = 0; exit < believed.size(); ++exit) exits[exit] = believed[exit].refused;
  return exits;
}

double StreetMemory::risk(const Stance& stance, ExitIndex exit) const {
  return std::min(
      entries_[stance.place].closed.believed[exit].chance + bans_at(stance).believed[exit].chance,
      1.0);
}

ExitSet StreetMemory::unchecked(const Stance& stance) const {
  const Moves& closed = entries_[stance.place].closed;
  const Moves& banned = bans_at(stance);
  const auto settled = [](const Moves& moves) {
    return moves.certain | (moves.visits > 1 ? moves.refused() : ExitSet());
  };
  return (closed.refused() | banned.refused()) & ~(settled(closed) | settled(banned));
}

PlaceIndex StreetMemory::locate(Place seen, std::optional<ExitIndex> way_back,
                                std::optional<Stance> departure) {
  const auto expected =
      departure ? beyond(departure->place, departure->entry.value()) : std::nullopt;
  if (expected && recognise(expected->place, seen)) return expected->place;

  std::optional<PlaceIndex> nearest;
  Twins twins;
  std::vector<int> moves;
  const auto gap = [&](PlaceIndex index) {
    return (place(index).position - seen.position).length();
  };
  const double step = usual_step();
  const double most_drift = drift_over(static_cast<int>(size()));
  for (PlaceIndex index = 0; index < entries_.size(); ++index) {
    if (index == here_.place || place(index).exits.empty()) continue;
    if (nearest && gap(index) >= gap(*nearest)) continue;
    // Drift grows with the shortest known way round, which is found only when it is needed.
    seen.variance = place(index).variance + most_drift * most_drift;
    if (gap(index) > step && !is_same_place(place(index), seen)) continue;
    if (moves.empty()) moves = moves_from(here_.place);
    if (moves[index] >= 0)
      seen.variance = place(index).variance + std::pow(drift_over(moves[index] + 1), 2);
    if (!is_same_place(place(index), seen)) continue;

    // An unexplored link comes in by an unexplored exit, unless the street was not known again.
    const auto known =
        way_back ? beyond(index, place(index).exit_nearest(seen.exits[*way_back])) : std::nullopt;
    const auto common = !known ? Twins() : departure ? twins_of(*departure, *known) : std::nullopt;
    if (!common) continue;
    nearest = index;
    twins = *common;
  }
  if (const Pose reckoned = pose_; nearest && recognise(*nearest, seen)) {
    if (departure && step_error_ > 0) correct(reckoned, {*nearest, departure->place});
    merge(twins);
    return *nearest;
  }

  seen.variance = pose_.variance;
  remembered_exits_ = std::ranges::to<std::vector>(std::views::iota(0UZ, seen.exits.size()));
  return add(std::move(seen));
}

void StreetMemory::correct(const Pose& reckoned, std::pair<PlaceIndex, PlaceIndex> ends) {
  const std::vector<int> from_start = moves_from(ends.first);
  const std::vector<int> from_end = moves_from(ends.second);
  const int length = from_start[ends.second];
  if (length <= 0) return;
  Correction& correction = correction_.emplace(reckoned, pose_, std::vector<double>(size()));
  for (PlaceIndex index = 0; index < size(); ++index) {
    if (from_start[index] < 0 || from_end[index] < 0) continue;
    // It grows evenly along the loop, and is the same all along a street that branches off it.
    correction.shares[index] =
        std::clamp((from_start[index] - from_end[index] + length) / (2.0 * length), 0.0, 1.0);
    Place& each = places_[index];
    each.position = correction.moved(each.position, index);
    for (Heading& exit : each.exits) exit = exit.turned(correction.turn(index));
  }
}

std::optional<StreetMemory::Twins> StreetMemory::twins_of(Stance driven, Stance known) const {
  Twins twins;
  for (;;) {
    const auto is_in_mid_block = [&](const Stance& each) {
      return each.entry && place(each.place).exits.size() == 2;
    };
    if (driven.place <= known.place || !is_in_mid_block(driven) || !is_in_mid_block(known))
      return std::nullopt;
    twins.emplace_back(driven, known);
    const auto& further = beyond(known.place, other_side(known).entry.value());
    const auto& before = beyond(driven.place, other_side(driven).entry.value());
    if (!further) return twins;
    if (!before) return std::nullopt;
    driven = *before;
    known = *further;
  }
}

void StreetMemory::merge(const Twins& twins) {
  if (twins.empty()) return;
  const Stance last = other_side(twins.back().first);
  if (const auto rest = beyond(last.place, last.entry.value())) {
    const Stance end = other_side(twins.back().second);
    join(end, *rest);
    if (rest->entry) join(*rest, end);
  }
  for (const auto& [driven, known] : twins) {
    Entry& twin = entries_[driven.place];
    Entry& kept = entries_[known.place];
    const auto same = [&](ExitIndex exit) { return driven.entry == known.entry ? exit : 1 - exit; };
    for (const ExitIndex exit : {0, 1}) {
      twin.became.push_back({known.place, same(exit)});
      if (twin.closed.certain[exit]) kept.closed.certain.set(same(exit));
      kept.closed.believed[same(exit)] = twin.closed.believed[exit];
      for (const ExitIndex entry : {0, 1}) {
        if (twin.banned[entry].certain[exit]) kept.banned[same(entry)].certain.set(same(exit));
      }
    }
    places_[known.place].closed = kept.closed.certain | kept.closed.refused();
    places_[driven.place].exits.clear();
    places_[driven.place].beyond.clear();
  }
}

Stance StreetMemory::resolved(Stance stance) const {
  while (!entries_[stance.place].became.empty())
    stance = entries_[stance.place].became[stance.entry.value_or(0)];
  return stance;
}

std::vector<int> StreetMemory::moves_from(PlaceIndex start) const {
  std::vector<int> moves(entries_.size(), -1);
  moves[start] = 0;
  std::vector queue{start};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const auto& next : places_[queue[i]].beyond) {
      if (!next || moves[next->place] >= 0) continue;
      moves[next->place] = moves[queue[i]] + 1;
      queue.push_back(next->place);
    }
  }
  return moves;
}

double StreetMemory::drift_over(int moves) const {
  if (step_error_ == 0) return 0;
  return std::hypot(step_error_ * std::sqrt(moves), kUnreportedDrift * usual_step() * moves);
}

bool StreetMemory::recognise(PlaceIndex index, const Place& seen) {
  auto matches = match_exits(place(index), seen);
  if (!matches || matches->empty()) return false;
  remembered_exits_ = *std::move(matches);
  pose_.position = place(index).position;
  pose_.facing =
      pose_.facing.turned(turn_between(seen.exits[0], place(index).exits[remembered_exit(0)]));
  return true;
}

ExitSet StreetMemory::forbidden(const Stance& stance) const {
  ExitSet exits = place(stance.place).closed | bans_at(stance).certain | bans_at(stance).refused();
  for (const BanAcross& ban : bans_across_) {
    if (ban.exit.place == stance.place) exits.set(ban.exit.entry.value());
  }
  if (u_turns_ == UTurns::kJunctions && stance.entry &&
      is_mid_block(place(stance.place).exits.size(), *stance.entry, exits)) {
    exits.set(*stance.entry);
  }
  return exits;
}

double StreetMemory::usual_step(double quantile) const {
  constexpr std::ptrdiff_t kLatest = 9;
  constexpr double kStreetViewSpacing = 10;
  std::vector<double> latest(step_lengths_.end() - std::min(kLatest, std::ssize(step_lengths_)),
                             step_lengths_.end());
  std::erase(latest, 0);
  if (latest.empty()) return kStreetViewSpacing;
  std::ranges::sort(latest);
  return latest[static_cast<std::size_t>(quantile * static_cast<double>(latest.size()))];
}

ExitIndex StreetMemory::observed_exit(ExitIndex remembered) const {
  return std::ranges::find(remembered_exits_, remembered) - remembered_exits_.begin();
}

}  // namespace rulenav
