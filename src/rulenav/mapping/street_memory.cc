#include "rulenav/mapping/street_memory.h"

#include <numeric>

namespace rulenav {

namespace {

/// Odometry reports the error of each shift, and none of its heading or scale. Between them, these
/// are taken to add this share of the distance.
constexpr double kUnreportedDrift = 0.012;
constexpr double kClearOfAnIntersection = 18;  ///< Metres.
constexpr std::size_t kLatestPlaces = 12;
constexpr std::size_t kRevisableVisits = 32;

StreetMemory::Stance other_side(const StreetMemory::Stance& stance) {
  return {stance.place, 1 - stance.entry.value()};
}

}  // namespace

Vec2 StreetMemory::Correction::moved(Vec2 point, PlaceIndex near) const {
  const Vec2 body = body_from_world(point - reckoned.position, reckoned.facing);
  return point + shares[near] * (known.position + world_from_body(body, known.facing) - point);
}

void StreetMemory::clear() {
  const Pose pose = pose_;
  *this = StreetMemory(loop_check_);
  pose_ = pose;
}

void StreetMemory::observe(const Situation& situation) {
  u_turns_ = situation.u_turns;
  correction_.reset();
  if (situation.motion) pose_.advance(*situation.motion);
  std::optional<Stance> departure;
  if (situation.motion && !entries_.empty()) {
    departure = {here_.place, remembered_exits_.at(situation.motion->exit)};
    step_lengths_.push_back(situation.motion->shift.length());
    step_error_ = std::lerp(step_error_, situation.motion->error,
                            std::max(1 / static_cast<double>(step_lengths_.size()), 0.1));
  }

  here_ = {locate(situation, departure)};
  if (situation.way_back) here_.entry = remembered_exit(*situation.way_back);
  Entry& entry = entries_[here_.place];
  if (departure) {
    departure = resolved(*departure);
    entries_[departure->place].beyond[departure->entry.value()] = here_;
    if (here_.entry) entry.beyond[*here_.entry] = departure;
  }
  std::erase_if(bans_across_, [&](const BanAcross& ban) {
    return (entry.place.position - place(ban.exit.place).position).length() >
               kClearOfAnIntersection &&
           !std::ranges::contains(ban.came_by, here_.place);
  });
  latest_places_.push_back(here_.place);
  if (latest_places_.size() > kLatestPlaces) latest_places_.pop_front();
  revise(situation);
}

void StreetMemory::revise(const Situation& situation) {
  const std::vector<VisitBelief>& beliefs = situation.sighting.beliefs;
  const VisitBelief present = beliefs.empty() ? VisitBelief() : beliefs.back();
  // What is certain adds up over visits: a sign that is overlooked now still stands.
  Entry& entry = entries_[here_.place];
  ExitSet& banned = entry.banned[here_.entry.value_or(entry.beyond.size())];
  const ExitSet across = situation.sighting.banned_across();
  for (ExitIndex exit = 0; exit < remembered_exits_.size(); ++exit) {
    if (present.closed[exit] || present.banned[exit]) continue;
    if (situation.closed[exit]) entry.surely_closed.set(remembered_exit(exit));
    const Stance leaving{here_.place, remembered_exit(exit)};
    if (across[exit] && !std::ranges::contains(bans_across_, leaving, &BanAcross::exit))
      bans_across_.push_back({leaving, latest_places_});
    if (situation.banned[exit] && !across[exit]) banned.set(remembered_exit(exit));
  }
  entry.place.closed |= entry.surely_closed;
  if (beliefs.empty()) return;

  std::erase_if(visits_, [&](const Visit& visit) { return visit.id == present.visit; });
  visits_.push_back({present.visit, here_, remembered_exits_});
  if (visits_.size() > kRevisableVisits) visits_.pop_front();
  for (const VisitBelief& belief : beliefs) {
    const auto visit = std::ranges::find(visits_, belief.visit, &Visit::id);
    if (visit != visits_.end()) believe(*visit, belief);
  }
}

void StreetMemory::believe(const Visit& visit, const VisitBelief& belief) {
  Entry& entry = entries_[visit.stance.place];
  if (!entry.became.empty()) return;
  entry.place.closed = entry.surely_closed;
  ExitSet& banned = entry.believed_banned[visit.stance.entry.value_or(entry.beyond.size())];
  for (ExitIndex exit = 0; exit < visit.exits.size(); ++exit) {
    if (belief.closed[exit]) entry.place.closed.set(visit.exits[exit]);
    banned[visit.exits[exit]] = belief.banned[exit];
    const bool is_doubtful = exit < belief.risks.size() && !belief.banned[exit];
    entry.risks[visit.exits[exit]] = is_doubtful ? belief.risks[exit].chance : 0;
  }
}

StreetMemory::PlaceIndex StreetMemory::locate(const Situation& situation,
                                              std::optional<Stance> departure) {
  Place seen(pose_, situation);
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
    if (gap(index) > step && !loop_check_->same_place(place(index), seen)) continue;
    if (moves.empty()) moves = moves_from(here_.place);
    if (moves[index] >= 0)
      seen.variance = place(index).variance + std::pow(drift_over(moves[index] + 1), 2);
    if (!loop_check_->same_place(place(index), seen)) continue;

    // An unexplored link comes in by an unexplored exit, unless the street was not known again.
    const auto known =
        situation.way_back
            ? beyond(index, place(index).exit_nearest(seen.exits[*situation.way_back]))
            : std::nullopt;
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
  const std::size_t exits = seen.exits.size();
  remembered_exits_.resize(exits);
  std::ranges::iota(remembered_exits_, 0);
  seen.closed.reset();
  entries_.push_back({.place = std::move(seen),
                      .beyond = std::vector<std::optional<Stance>>(exits),
                      .banned = std::vector<ExitSet>(exits + 1),
                      .believed_banned = std::vector<ExitSet>(exits + 1),
                      .risks = std::vector<double>(exits)});
  return entries_.size() - 1;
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
    Place& each = entries_[index].place;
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
    entries_[end.place].beyond[end.entry.value()] = rest;
    if (rest->entry) entries_[rest->place].beyond[*rest->entry] = end;
  }
  for (const auto& [driven, known] : twins) {
    Entry& twin = entries_[driven.place];
    Entry& kept = entries_[known.place];
    const auto same = [&](ExitIndex exit) { return driven.entry == known.entry ? exit : 1 - exit; };
    for (const ExitIndex exit : {0, 1}) {
      twin.became.push_back({known.place, same(exit)});
      if (twin.place.closed[exit]) kept.place.closed.set(same(exit));
      if (twin.surely_closed[exit]) kept.surely_closed.set(same(exit));
      for (const ExitIndex entry : {0, 1}) {
        if (twin.banned[entry][exit]) kept.banned[same(entry)].set(same(exit));
      }
    }
    twin.place.exits.clear();
    twin.beyond.clear();
  }
}

StreetMemory::Stance StreetMemory::resolved(Stance stance) const {
  while (!entries_[stance.place].became.empty())
    stance = entries_[stance.place].became[stance.entry.value_or(0)];
  return stance;
}

std::vector<int> StreetMemory::moves_from(PlaceIndex start) const {
  std::vector<int> moves(entries_.size(), -1);
  moves[start] = 0;
  std::vector queue{start};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const auto& next : entries_[queue[i]].beyond) {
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

/// If the exits match, takes this to be the known place, and resets the pose to its stored one.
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
  const Entry& entry = entries_[stance.place];
  const ExitIndex way_in = stance.entry.value_or(entry.beyond.size());
  ExitSet exits = entry.place.closed | entry.banned[way_in] | entry.believed_banned[way_in];
  for (const BanAcross& ban : bans_across_) {
    if (ban.exit.place == stance.place) exits.set(ban.exit.entry.value());
  }
  if (u_turns_ == UTurns::kJunctions && stance.entry &&
      is_mid_block(entry.beyond.size(), *stance.entry, exits)) {
    exits.set(*stance.entry);
  }
  return exits;
}

double StreetMemory::usual_step() const {
  constexpr std::ptrdiff_t kLatest = 9;
  constexpr double kStreetViewSpacing = 10;
  std::vector<double> latest(step_lengths_.end() - std::min(kLatest, std::ssize(step_lengths_)),
                             step_lengths_.end());
  std::erase(latest, 0);
  if (latest.empty()) return kStreetViewSpacing;
  std::ranges::sort(latest);
  return latest[latest.size() / 2];
}

ExitIndex StreetMemory::observed_exit(ExitIndex remembered) const {
  return std::ranges::find(remembered_exits_, remembered) - remembered_exits_.begin();
}

}  // namespace rulenav
