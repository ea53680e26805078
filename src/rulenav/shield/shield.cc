#include "rulenav/shield/shield.h"

#include <format>
#include <utility>

namespace rulenav {

void Shield::observe(Observation observation) {
  if (observation.exits.size() > kMaxExits) {
    throw Error(std::format("a place has over {} exits", kMaxExits), "Report fewer");
  }
  brief_planner();
  here_ = {std::move(observation)};
  manoeuvres_.clear();
  if (here_.motion) {
    pose_.advance(*here_.motion);
    manoeuvres_ = classify_exits(here_.exits, here_.way_back);
  }
  for (const SeenSign& sign : here_.sighting.signs) {
    here_.closed |= sign.closes;
    here_.banned |= exits_outside(manoeuvres_, sign.allowed) | sign.bans;
  }
  briefed_ = false;
  // A referee's rulings are sought only if a detour needs them, so the planner must wait.
  if (!here_.sighting.referee) brief_planner();
}

void Shield::consult_referee() {
  if (briefed_ || !planner_->chooses()) return;
  for (ExitIndex exit = 0; exit < here_.exits.size() && here_.sighting.failure.empty(); ++exit) {
    const Ruling ruling = here_.sighting.referee(exit);
    if (ruling.kind == Ruling::Kind::kBanned) here_.banned.set(exit);
    if (ruling.kind == Ruling::Kind::kClosed) here_.closed.set(exit);
    if (ruling.kind == Ruling::Kind::kFailed) here_.sighting.failure = ruling.reason;
  }
}

void Shield::brief_planner() {
  if (!std::exchange(briefed_, true)) planner_->observe(here_);
}

std::optional<Objection> Shield::vet(ExitIndex exit) const {
  if (!here_.sighting.failure.empty()) {
    return Objection{"", "the sight failed: " + here_.sighting.failure};
  }
  for (const SeenSign& sign : here_.sighting.signs) {
    if (sign.closes.test(exit)) {
      return Objection{sign.category, std::format("{} closes the way", sign.category)};
    }
    if (sign.bans.test(exit))
      return Objection{sign.category, std::format("{} forbids this turn", sign.category)};
    if (exits_outside(manoeuvres_, sign.allowed).test(exit)) {
      return Objection{sign.category, std::format("{} forbids the manoeuvre \"{}\"", sign.category,
                                                  name_of(manoeuvres_[exit]))};
    }
  }
  if (!here_.sighting.referee) return std::nullopt;
  const Ruling ruling = here_.sighting.referee(exit);
  if (ruling.kind == Ruling::Kind::kSafe) return std::nullopt;
  if (ruling.kind == Ruling::Kind::kFailed)
    return Objection{"", "the sight failed: " + ruling.reason};
  return Objection{ruling.sign, ruling.reason};
}

void Shield::begin_detour(ExitIndex blocked) {
  blocked_heading_ = pose_.facing.turned(here_.exits.at(blocked));
  detour_moves_ = 0;
  if (here_.sighting.referee) {
    const Ruling ruling = here_.sighting.referee(blocked);
    if (ruling.kind == Ruling::Kind::kFailed) here_.sighting.failure = ruling.reason;
  }
  consult_referee();
  brief_planner();
  planner_->begin(blocked);
}

DetourStep Shield::next() {
  consult_referee();
  brief_planner();
  if (!here_.sighting.failure.empty()) return Halt{"the sight failed: " + here_.sighting.failure};
  DetourStep step = planner_->next();
  if (const Go* go = std::get_if<Go>(&step)) {
    if (const auto objection = vet(go->exit)) return Halt{objection->reason};
    if (++detour_moves_ > max_detour_moves_) {
      return Halt{std::format("no way round was found in {} moves", max_detour_moves_)};
    }
  }
  return step;
}

}  // namespace rulenav
