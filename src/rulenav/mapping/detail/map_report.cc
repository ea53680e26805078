// What a map tells the shield and the judge.

#include "rulenav/mapping/detail/map_state.h"
#include "rulenav/rules/highway_code.h"

namespace rulenav {
namespace {

using mapping::SignTrack;

/// A sign that is less likely than this is left out of a sighting.
constexpr double kWorthShowing = 0.1;
constexpr double kFarOff = 35;
constexpr double kFarthestAddressed = 20;
constexpr double kLeastShareAddressed = 0.3;
/// No closer look is asked for along an exit with a chance above this.
constexpr double kSurelyForbidden = 0.98;
/// Degrees between the closer looks all round, at the start.
constexpr int kCloserLookDegrees = 60;

std::string whereabouts(Vec2 offset) {
  return formatted("about {:.0f} m {} and {:.0f} m to the {}", std::abs(offset.y),
                   offset.y < 0 ? "behind" : "ahead", std::abs(offset.x),
                   offset.x < 0 ? "left" : "right");
}

GoverningSign identity_of(const SignTrack& sign, const Category* category) {
  const Detection& best = sign.best_detection();
  Odds odds = sign.odds();
  if (sign.is_arrow()) odds.front().category = category;
  const auto own = std::ranges::find(odds, category, &Guess::category);
  const double confidence = own != odds.end() ? own->chance : 0;
  return {.category = category,
          .confidence = confidence,
          .odds = std::move(odds),
          .source = best.source};
}

}  // namespace

Vec2 StreetMap::State::offset_of(const SignTrack& sign) const {
  const Pose robot = pose();
  return body_from_world(sign.position() - robot.position, robot.facing);
}

std::optional<Guess> StreetMap::State::restriction_of(const SignTrack& sign) const {
  for (const Guess& guess : sign.mapped().odds) {
    if (guess.category != nullptr && rulenav::binds(*guess.category, traveller_)) return guess;
  }
  return std::nullopt;
}

std::optional<BelievedSign> StreetMap::State::describe(const SignTrack& sign,
                                                       double least_chance) const {
  const std::optional<Guess> guess = restriction_of(sign);
  if (!guess || guess->chance < least_chance) return std::nullopt;
  const Heading ahead = pose().facing;
  const Vec2 axis = sign.covariance().longest_axis();
  Heading facing = sign.facing().likeliest();
  if (sign.is_arrow() && !guess->category->allows.contains(Manoeuvre::kRight))
    facing = facing.opposite();
  return BelievedSign{sign.id(),
                      guess->category->name,
                      guess->chance,
                      offset_of(sign),
                      sign.covariance().error_along(axis) * body_from_world(axis, ahead),
                      sign.covariance().error_along(right_of(axis)),
                      turn_between(ahead, facing),
                      sign.views()};
}

std::vector<BelievedSign> StreetMap::State::signs() const {
  std::vector<BelievedSign> signs;
  for (const auto& [id, sign] : signs_.all()) {
    if (auto described = describe(sign, options_.least_confidence))
      signs.push_back(*std::move(described));
  }
  return signs;
}

SeenSign StreetMap::State::rule_against(ExitIndex exit) const {
  const MoveRisk& risk = risks_[exit];
  const SignTrack& sign = signs_.all().at(risk.cause.value());
  const Category& category = *restriction_of(sign).value().category;
  SeenSign rule{.category = category.name,
                .plate = sign.best_detection().plate,
                .chance = risk.chance,
                .offset = offset_of(sign)};
  if (risk.is_closure()) {
    rule.closes.set(exit);
    return rule;
  }
  const ExitSet outside = exits_outside(manoeuvres_, category.allows);
  bool all_refused = outside[exit] && !category.closes_link;
  for (ExitIndex other = 0; other < risks_.size(); ++other)
    all_refused = all_refused && (!outside[other] || refuses(risks_[other]));
  if (all_refused) {
    rule.allowed = category.allows;
  } else {
    rule.bans.set(exit);
  }
  return rule;
}

bool StreetMap::State::binds(const SignTrack& sign) const {
  return std::ranges::any_of(
      risks_, [&](const MoveRisk& risk) { return refuses(risk) && risk.cause == sign.id(); });
}

std::string StreetMap::State::why_set_aside(const SignTrack& sign) const {
  const auto [category, chance] = restriction_of(sign).value_or(Guess());
  if (chance < kWorthShowing || !category->restricts(traveller_) || binds(sign)) return "";
  if (chance < options_.risk)
    return formatted("it is there with a chance of {:.2f}, below {}", chance, options_.risk);
  if (!category->closes_link && !sign.is_arrow() && !category->fits(manoeuvres_))
    return "it makes no sense among this place's exits";
  Surroundings alone = surroundings();
  alone.signs = {&sign.mapped()};
  for (ExitIndex exit = 0; exit < risks_.size(); ++exit) {
    // It binds, but another sign says the same more surely.
    if (refuses(risks_[exit]) &&
        refuses(risk_of_move(alone, stay_.value(), places_->remembered_exit(exit))))
      return "";
  }
  const Vec2 offset = offset_of(sign);
  if (offset.length() > std::max(kFarOff, 2 * options_.reach))
    return formatted("it stands {}, too far off to be for this place", whereabouts(offset));
  return formatted(
      "it stands {}, and is likelier for another place: one for this place would mostly face you "
      "from within {} m",
      whereabouts(offset), options_.reach);
}

std::vector<Look> StreetMap::State::closer_looks() const {
  std::vector<Look> looks;
  const auto want = [&](double turn, ExitIndex exit) {
    if (stay_.value().detail_towards(places_->pose().facing.turned(turn)) <
        0.9 * options_.closer_focal_length.value_or(0))
      looks.push_back({turn, exit, true});
  };
  for (ExitIndex exit = 0; exit < risks_.size(); ++exit) {
    if (risks_[exit].chance > kSurelyForbidden) continue;
    // It has passed no sign yet, so only one nearby can tell which way its street runs.
    for (int turn = 0; visits_ == 1 && turn < 360; turn += kCloserLookDegrees)
      want(turn_between({}, Heading(arrival_.exits[0] + turn)), exit);
    // A sign is found sooner so, and its views from two places then tell where it stands.
    want(arrival_.exits[exit], exit);
  }
  return looks;
}

Sighting StreetMap::State::sighting() {
  if (!stay_) return {.failure = "no place has been observed"};
  Sighting sighting{.streets = places_};
  for (ExitIndex exit = 0; exit < risks().size(); ++exit) {
    const MoveRisk& risk = risks_[exit];
    sighting.risks.push_back({risk.chance, risk.cause.value_or(0),
                              !refuses(risk) && risk.chance >= kDoubtfulFrom * options_.risk,
                              refuses(risk), risk.is_closure()});
    if (!refuses(risk)) continue;
    const SeenSign rule = rule_against(exit);
    const auto repeats = [&](const SeenSign& other) {
      return other.category == rule.category && other.allowed == rule.allowed &&
             rule.allowed != ManoeuvreSet::all();
    };
    if (std::ranges::none_of(sighting.signs, repeats)) sighting.signs.push_back(rule);
  }
  sighting.closer_looks = closer_looks();
  for (const std::size_t id : signs_.nearby()) {
    const SignTrack& sign = signs_.all().at(id);
    auto described = describe(sign, kWorthShowing);
    if (!described) continue;
    const std::string reason = sign.last_frame() > frames_before_visit_ ? why_set_aside(sign) : "";
    if (!reason.empty()) sighting.set_aside.push_back({described->category, reason});
    sighting.believed_signs.push_back(*std::move(described));
  }
  return sighting;
}

std::optional<GoverningSign> StreetMap::State::as_addressed(const SignTrack& sign) const {
  const std::optional<Guess> restriction = restriction_of(sign);
  const bool restricts =
      restriction && (sign.is_arrow() || restriction->category == sign.odds().front().category);
  GoverningSign addressed =
      identity_of(sign, restricts ? restriction->category : sign.odds().front().category);
  for (ExitIndex exit = 0; exit < risks_.size(); ++exit) {
    if (risks_[exit].cause != sign.id() || risks_[exit].chance < kDoubtfulFrom * options_.risk)
      continue;
    addressed = identity_of(sign, restriction.value().category);
    addressed.set_aside = why_set_aside(sign);
    if (risks_[exit].is_closure()) addressed.exit = exit;
    return addressed;
  }
  if (offset_of(sign).length() > kFarthestAddressed || sign.chance_of_being_real() < 0.5)
    return std::nullopt;
  // It may have been misread, so it is tried as a sign of either kind. In doubt it is taken to be
  // for the approach, on which a judge is asked about every move.
  static const std::array<Category, 2> kAnyKind{
      {{.allows = {Manoeuvre::kStraight}, .junction_only = true},
       {.allows = {Manoeuvre::kLeft, Manoeuvre::kRight}, .closes_link = true}}};
  MappedSign supposed = sign.mapped();
  supposed.is_arrow = false;
  Surroundings around = surroundings();
  around.signs = {&supposed};
  around.traveller = Traveller::kCar;
  double best = kLeastShareAddressed;
  for (const Category& kind : kAnyKind) {
    if (restricts && kind.closes_link != addressed.category->closes_link) continue;
    supposed.odds = {{&kind, 1}};
    const double weight = best > kLeastShareAddressed ? 0.5 : 1;
    for (ExitIndex exit = 0; exit < risks_.size(); ++exit) {
      const double share =
          weight * risk_of_move(around, stay_.value(), places_->remembered_exit(exit)).chance;
      if (share <= best) continue;
      best = share;
      if (kind.closes_link) addressed.exit = exit;
    }
  }
  if (best == kLeastShareAddressed) return std::nullopt;
  if (restricts) addressed.set_aside = why_set_aside(sign);
  return restricts && addressed.set_aside.empty() ? std::nullopt : std::optional(addressed);
}

std::vector<GoverningSign> StreetMap::State::governing() {
  std::vector<GoverningSign> signs;
  std::vector<std::size_t> on_the_approach;
  for (ExitIndex exit = 0; exit < risks().size(); ++exit) {
    if (!refuses(risks_[exit])) continue;
    const SignTrack& track = signs_.all().at(risks_[exit].cause.value());
    const Category* category = restriction_of(track).value().category;
    GoverningSign sign = identity_of(track, category);
    sign.binding = true;
    // An arrow across the way ahead is read as a turn sign would be.
    if (!category->closes_link && !category->allows.contains(manoeuvres_[exit]) &&
        (!track.is_arrow() || offset_of(track).y > 0)) {
      if (std::ranges::contains(on_the_approach, track.id())) continue;
      on_the_approach.push_back(track.id());
    } else {
      sign.exit = exit;
    }
    signs.push_back(std::move(sign));
  }
  if (!stay_) return signs;
  for (const std::size_t id : signs_.nearby()) {
    const SignTrack& sign = signs_.all().at(id);
    if (binds(sign)) continue;
    if (auto addressed = as_addressed(sign)) signs.push_back(*std::move(addressed));
  }
  return signs;
}

}  // namespace rulenav
