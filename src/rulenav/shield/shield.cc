#include "rulenav/shield/shield.h"

#include <ranges>
#include <utility>

#include "rulenav/mapping/street_memory.h"

namespace rulenav {

namespace {

/// An exit within these many degrees of the way that the robot came may be a U-turn.
constexpr double kWidestUTurn = 75;

}  // namespace

void Shield::observe(Observation observation) {
  brief_planner();
  here_.exits.clear();
  here_.sighting.failure = "the latest place could not be observed";
  awaiting_a_look_.reset();
  if (observation.exits.size() > kMaxExits)
    throw Error(formatted("a place has over {} exits", kMaxExits), "Report fewer");
  Sighting sighting = std::move(observation.sighting);
  here_ = {{std::move(observation.exits), observation.way_back, observation.motion}};
  here_.u_turns = u_turns_;
  forbidden_by_map_ = planner_->forbidden_by_map(here_);
  if (here_.motion) pose_.advance(*here_.motion);
  manoeuvres_ = classify_exits(here_.exits, here_.way_back);
  may_lead_back_.reset();
  for (const ExitIndex exit : exits_behind(here_.exits, here_.motion, kWidestUTurn))
    may_lead_back_[exit] = !here_.way_back;
  news_ = News::kArrival;
  follow_streets(sighting);
  if (streets_) here_.on_the_map = streets_->map_place();
  look_again(std::move(sighting));
}

void Shield::follow_streets(const Sighting& sighting) {
  if (sighting.streets && (sighting.streets == streets_ || !streets_ || !detour_generation_)) {
    streets_ = sighting.streets;
    has_own_streets_ = false;
    return;
  }
  if (!planner_->needs_streets()) return streets_.reset();
  if (!std::exchange(has_own_streets_, true))
    streets_ = std::make_shared<StreetMemory>(streets_ ? *streets_ : StreetMemory());
  const Arrival arrival{here_.exits, here_.way_back, here_.motion};
  if (streets_->is_full(arrival)) streets_->clear();
  ExitSet closed;
  for (const SeenSign& sign : sighting.signs) closed |= sign.closes;
  streets_->arrive(arrival, sighting.appearance, closed);
}

void Shield::look_again(Sighting sighting) {
  here_.sighting = std::move(sighting);
  here_.sighting.streets = streets_;
  here_.closed = here_.banned = {};
  for (const SeenSign& sign : here_.sighting.signs) {
    here_.closed |= sign.closes;
    here_.banned |= banned_by(sign) | sign.bans;
  }
  // The planner must wait for another look, and for a referee, whose rulings are sought only if a
  // detour needs them.
  if (!here_.sighting.failure.empty()) return;
  if (streets_) streets_->note(here_);
  if (news_ == News::kNone && !here_.exits.empty()) news_ = News::kRevision;
  if (!here_.sighting.referee) brief_planner();
}

ExitSet Shield::banned_by(const SeenSign& sign) const {
  return exits_outside(manoeuvres_, sign.allowed) |
         (sign.allowed.contains(Manoeuvre::kUTurn) ? ExitSet() : may_lead_back_);
}

void Shield::consult_referee() {
  if (news_ == News::kNone || !here_.sighting.referee || !planner_->chooses()) return;
  for (ExitIndex exit = 0; exit < here_.exits.size() && here_.sighting.failure.empty(); ++exit) {
    const Ruling ruling = here_.sighting.referee(exit);
    if (ruling.kind == Ruling::Kind::kBanned) here_.banned.set(exit);
    if (ruling.kind == Ruling::Kind::kClosed) here_.closed.set(exit);
    if (ruling.kind == Ruling::Kind::kFailed) here_.sighting.failure = ruling.reason;
    std::vector<ExitRisk>& risks = here_.sighting.risks;
    if (ruling.kind == Ruling::Kind::kSafe && exit < risks.size() && risks[exit].refused)
      risks[exit] = {};
  }
  if (streets_) streets_->note(here_);
}

void Shield::brief_planner() {
  const News news = std::exchange(news_, News::kNone);
  if (news == News::kArrival) planner_->observe(here_);
  if (news == News::kRevision) planner_->revise(here_);
}

std::optional<Objection> Shield::vet(ExitIndex exit) const {
  if (auto objection = look_closer(exit)) return objection;
  if (auto objection = refusal(exit)) return objection;
  return doubt(exit).or_else([&] { return not_seen(exit); });
}

double Shield::chance_of(ExitIndex exit) const {
  return exit < here_.sighting.risks.size() ? here_.sighting.risks[exit].chance : 0;
}

std::optional<Objection> Shield::look_closer(ExitIndex exit) const {
  const std::vector<Look>& looks = here_.sighting.closer_looks;
  const auto look = std::ranges::find(looks, std::optional(exit), &Look::exit);
  if (look == looks.end() || forbidden_by_map_[exit]) return std::nullopt;
  return Objection{
      .reason = formatted("exit {} needs a closer look: {}", exit, where_to_look(look->turn)),
      .chance = chance_of(exit),
      .look = *look};
}

std::optional<Objection> Shield::not_seen(ExitIndex exit) const {
  const Sighting& sighting = here_.sighting;
  if (!sighting.unseen[exit]) return std::nullopt;
  const auto known = std::ranges::find(sighting.blind_spots, exit, &BlindSpot::exit);
  const BlindSpot spot = known != sighting.blind_spots.end()
                             ? *known
                             : BlindSpot{exit, turn_between({}, Heading(here_.exits[exit]))};
  return Objection{.reason = formatted("exit {} was not seen: {}", exit, why_not_seen(spot)),
                   .chance = chance_of(exit),
                   .look = Look{spot.turn, exit}};
}

std::optional<Objection> Shield::failure() const {
  if (here_.sighting.failure.empty()) return std::nullopt;
  Objection objection{"", "the sight failed: " + here_.sighting.failure};
  // No look helps a referee that has failed, or a robot that does not know its place.
  if (!here_.sighting.referee && !here_.exits.empty()) objection.look = Look();
  return objection;
}

std::optional<Objection> Shield::doubt(ExitIndex exit) const {
  const Sighting& sighting = here_.sighting;
  const std::vector<ExitRisk>& risks = sighting.risks;
  if (!planner_->chooses() || exit >= risks.size() || !risks[exit].doubtful) return std::nullopt;
  const auto is_safer = [&](ExitIndex other) {
    return here_.allows(other) && !forbidden_by_map_[other] &&
           risks[other].chance < risks[exit].chance / 2;
  };
  const auto sign = std::ranges::find(sighting.believed_signs, risks[exit].sign, &BelievedSign::id);
  if (std::ranges::none_of(std::views::iota(0UZ, risks.size()), is_safer)) return std::nullopt;
  if (sign == sighting.believed_signs.end())
    return Objection{"", "a sign that was passed may forbid this move", risks[exit].chance};
  return Objection{sign->category, sign->category + " may forbid this move", risks[exit].chance,
                   sign->offset};
}

std::optional<Objection> Shield::refusal(ExitIndex exit) const {
  if (auto objection = failure()) return objection;
  if (exit >= here_.exits.size()) return Objection{"", "no such exit was observed"};
  if (forbidden_by_map_[exit]) return Objection{"", "the map's rules forbid this move"};
  for (const SeenSign& sign : here_.sighting.signs) {
    const auto objection = [&](std::string_view effect) {
      return Objection{sign.category,
                       formatted("{} {}{}", sign.category, effect, sign.plate ? kUnreadPlate : ""),
                       sign.chance, sign.offset};
    };
    if (sign.closes.test(exit)) return objection("closes the way");
    if (sign.bans.test(exit)) return objection("forbids this turn");
    if (banned_by(sign).test(exit)) {
      const Manoeuvre move =
          sign.allowed.contains(manoeuvres_[exit]) ? Manoeuvre::kUTurn : manoeuvres_[exit];
      return objection(formatted("forbids the manoeuvre \"{}\"", name_of(move)));
    }
  }
  if (here_.is_barred_u_turn(exit)) return Objection{"", "one may turn round only at a junction"};
  if (!here_.sighting.referee) return std::nullopt;
  const Ruling ruling = here_.sighting.referee(exit);
  if (ruling.kind == Ruling::Kind::kSafe) return std::nullopt;
  if (ruling.kind == Ruling::Kind::kFailed)
    return Objection{"", "the sight failed: " + ruling.reason};
  return Objection{ruling.sign, ruling.reason};
}

double Shield::risk(ExitIndex exit) const {
  if (const auto objection = vet(exit)) return objection->chance;
  return chance_of(exit);
}

void Shield::begin_detour(ExitIndex blocked) {
  blocked_heading_ = pose_.facing.turned(here_.exits.at(blocked));
  detour_moves_ = 0;
  awaiting_a_look_.reset();
  detour_generation_ = streets_ ? streets_->generation() : 0;
  if (streets_) streets_->set_in_detour(true);
  if (here_.sighting.referee) {
    const Ruling ruling = here_.sighting.referee(blocked);
    if (ruling.kind == Ruling::Kind::kFailed) here_.sighting.failure = ruling.reason;
  }
  consult_referee();
  brief_planner();
  planner_->begin(blocked);
}

DetourStep Shield::planned_step() {
  if (const auto exit = std::exchange(awaiting_a_look_, std::nullopt);
      exit && !refusal(*exit) &&
      (here_.sighting.unseen[*exit] || look_closer(*exit) || !doubt(*exit))) {
    return Go{*exit};
  }
  return planner_->next();
}

DetourStep Shield::next() {
  if (streets_ && streets_->generation() != detour_generation_.value_or(streets_->generation()))
    return Halt{"the detour was left off, and the map has forgotten where it began"};
  DetourStep step = vetted_step();
  const Halt* halt = std::get_if<Halt>(&step);
  if (std::holds_alternative<HandBack>(step) || (halt != nullptr && !halt->look)) {
    detour_generation_.reset();
    if (streets_) streets_->set_in_detour(false);
  }
  return step;
}

DetourStep Shield::vetted_step() {
  // The planner should not go a long way round what a closer look would clear.
  for (ExitIndex exit = 0; exit < here_.sighting.risks.size(); ++exit) {
    const ExitRisk& risk = here_.sighting.risks[exit];
    if (const auto objection = risk.refused || risk.doubtful ? look_closer(exit) : std::nullopt)
      return Halt{objection->reason, objection->look};
  }
  consult_referee();
  brief_planner();
  if (const auto objection = failure()) return Halt{objection->reason, objection->look};
  DetourStep step = planned_step();
  if (const Go* go = std::get_if<Go>(&step)) {
    if (const auto objection = refusal(go->exit)) return Halt{objection->reason};
    if (const auto objection = not_seen(go->exit).or_else([&] { return look_closer(go->exit); })) {
      awaiting_a_look_ = go->exit;
      return Halt{objection->reason, objection->look};
    }
    if (++detour_moves_ > max_detour_moves_)
      return Halt{formatted("no way round was found in {} moves", max_detour_moves_)};
  }
  return step;
}

}  // namespace rulenav
