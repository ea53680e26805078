// What a map tells the shield and the judge.

#include "rulenav/mapping/detail/map_state.h"

namespace rulenav {
namespace {

using mapping::Claim;
using mapping::kDoubtfulFrom;
using mapping::MoveRisk;
using mapping::SignTrack;

/// A sign that is less likely than this is left out of a sighting.
constexpr double kWorthShowing = 0.1;
/// A refusal stands at an earlier place until its chance falls to this share of the threshold, so
/// that a planner does not turn to and fro.
constexpr double kWithdrawnAt = 0.8;
constexpr double kFarOff = 35;
constexpr double kFarthestAddressed = 20;
constexpr double kLeastShareAddressed = 0.3;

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
          .glimpse = best.id,
          .source = best.source};
}

}  // namespace

Vec2 StreetMap::State::offset_of(const SignTrack& sign) const {
  const Pose robot = pose();
  return body_from_world(sign.position() - robot.position, robot.facing);
}

std::optional<BelievedSign> StreetMap::State::describe(const SignTrack& sign,
                                                       double least_chance) const {
  const Odds odds = restrictions_of(sign);
  if (odds.empty() || odds.front().chance < least_chance) return std::nullopt;
  const Category& category = *odds.front().category;
  const Heading ahead = pose().facing;
  const Vec2 axis = sign.longest_axis();
  Heading facing = sign.facing().likeliest();
  if (sign.is_arrow() && !category.allows.contains(Manoeuvre::kRight)) facing = facing.opposite();
  return BelievedSign{sign.id(),
                      category.name,
                      odds.front().chance,
                      offset_of(sign),
                      sign.error_along(axis) * body_from_world(axis, ahead),
                      sign.error_along(right_of(axis)),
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

VisitBelief StreetMap::State::belief_of(Visit& visit, std::span<const MoveRisk> risks) const {
  const bool is_past = &visit != &visits_.back();
  VisitBelief belief{visit.id};
  for (ExitIndex exit = 0; exit < risks.size(); ++exit) {
    const MoveRisk& risk = risks[exit];
    visit.refused[exit] = refuses(risk) || (is_past && visit.refused[exit] &&
                                            risk.chance >= kWithdrawnAt * options_.risk);
    (risk.closed ? belief.closed : belief.banned)[exit] = visit.refused[exit];
    belief.risks.push_back(
        {risk.chance, risk.cause ? risk.cause->sign : 0,
         !visit.refused[exit] && risk.cause && risk.chance >= kDoubtfulFrom * options_.risk});
  }
  return belief;
}

SeenSign StreetMap::State::rule_against(ExitIndex exit) const {
  const MoveRisk& risk = risks_[exit];
  const Claim& cause = risk.cause.value();
  const SignTrack& sign = signs_.all().at(cause.sign);
  SeenSign rule{.category = cause.category->name,
                .plate = sign.best_detection().plate,
                .chance = risk.chance,
                .offset = offset_of(sign)};
  if (risk.closed) {
    rule.closes.set(exit);
    return rule;
  }
  const ExitSet outside = exits_outside(visits_.back().stay.manoeuvres, cause.allows);
  bool all_refused = true;
  for (ExitIndex other = 0; other < risks_.size(); ++other)
    all_refused = all_refused && (!outside[other] || refuses(risks_[other]));
  if (all_refused) {
    rule.allowed = cause.allows;
  } else {
    rule.bans.set(exit);
  }
  return rule;
}

bool StreetMap::State::binds(const SignTrack& sign) const {
  return std::ranges::any_of(
      risks_, [&](const MoveRisk& risk) { return refuses(risk) && risk.cause->sign == sign.id(); });
}

std::string StreetMap::State::why_set_aside(const SignTrack& sign) const {
  const Odds odds = restrictions_of(sign);
  if (odds.empty() || odds.front().chance < kWorthShowing || binds(sign)) return "";
  const auto [category, chance] = odds.front();
  const mapping::Stay& stay = visits_.back().stay;
  if (chance < options_.risk)
    return formatted("it is there with a chance of {:.2f}, below {}", chance, options_.risk);
  if (!category->closes_link && !sign.is_arrow() && !category->fits(stay.manoeuvres))
    return "it makes no sense among this place's exits";
  double share = 0;
  for (const Claim& claim : claims_[stay.stance.place]) {
    const bool is_ours =
        claim.kind != Claim::Kind::kApproach ||
        (stay.approached && claim.exit == stay.stance.entry.value_or(stay.exits.size()));
    if (claim.sign == sign.id() && is_ours) share = std::max(share, claim.share);
  }
  // It binds, but another sign says the same more surely.
  if (share * chance >= options_.risk) return "";
  const Vec2 offset = offset_of(sign);
  if (offset.length() > std::max(kFarOff, 2 * options_.reach))
    return formatted("it stands {}, too far off to be for this place", whereabouts(offset));
  return formatted(
      "it stands {}, and is likelier for another place: one for this place would mostly face you "
      "from within {} m",
      whereabouts(offset), options_.reach);
}

Sighting StreetMap::State::sighting() {
  if (visits_.empty()) return {.failure = "no place has been observed"};
  Sighting sighting;
  for (ExitIndex exit = 0; exit < risks().size(); ++exit) {
    if (!refuses(risks_[exit])) continue;
    const SeenSign rule = rule_against(exit);
    const auto repeats = [&](const SeenSign& other) {
      return other.category == rule.category && other.allowed == rule.allowed &&
             rule.allowed != ManoeuvreSet::all();
    };
    if (std::ranges::none_of(sighting.signs, repeats)) sighting.signs.push_back(rule);
  }
  for (Visit& visit : visits_) {
    if (&visit == &visits_.back()) {
      sighting.beliefs.push_back(belief_of(visit, risks_));
    } else if (!visit.stay.exits.empty() && !places_.place(visit.stay.stance.place).exits.empty()) {
      sighting.beliefs.push_back(
          belief_of(visit, risks_of(visit.stay, places_, claims_, *constants_, options_.risk)));
    }
  }
  for (const std::size_t id : signs_.nearby()) {
    const SignTrack& sign = signs_.all().at(id);
    auto described = describe(sign, kWorthShowing);
    if (!described) continue;
    if (sign.last_frame() > frames_before_visit_) {
      if (std::string reason = why_set_aside(sign); !reason.empty())
        sighting.set_aside.push_back({described->category, std::move(reason)});
    }
    sighting.believed_signs.push_back(*std::move(described));
  }
  return sighting;
}

std::optional<GoverningSign> StreetMap::State::as_addressed(const SignTrack& sign) const {
  if (offset_of(sign).length() > kFarthestAddressed || sign.chance_of_being_real() < 0.5)
    return std::nullopt;
  // It may have been misread, so nothing is assumed of its kind.
  static const std::array<Category, 2> kAnyKind{{{}, {.closes_link = true}}};
  const mapping::Stay& stay = visits_.back().stay;
  const Odds restrictions = restrictions_of(sign);
  const bool restricts =
      !restrictions.empty() &&
      (sign.is_arrow() || restrictions.front().category == sign.odds().front().category);
  GoverningSign addressed =
      identity_of(sign, restricts ? restrictions.front().category : sign.odds().front().category);
  double best = kLeastShareAddressed;
  for (const Category& kind : kAnyKind) {
    if (restricts && kind.closes_link != addressed.category->closes_link) continue;
    for (const Claim& claim : claims_of(sign, kind, surroundings())) {
      const bool closes = claim.kind == Claim::Kind::kClosure;
      const bool is_our_approach = claim.kind == Claim::Kind::kApproach && stay.approached &&
                                   claim.exit == stay.stance.entry.value_or(stay.exits.size());
      // In doubt it is taken to be for the approach, on which a judge is asked about every move.
      const double share = closes && best > kLeastShareAddressed ? claim.share / 2 : claim.share;
      if (claim.place != stay.stance.place || share <= best || !(closes || is_our_approach))
        continue;
      best = share;
      if (closes) addressed.exit = places_.observed_exit(claim.exit);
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
    const Claim& cause = risks_[exit].cause.value();
    const SignTrack& track = signs_.all().at(cause.sign);
    GoverningSign sign = identity_of(track, cause.category);
    sign.binding = true;
    // An arrow across the way ahead is read as a turn sign would be.
    const bool as_a_turn_sign =
        !cause.category->closes_link && offset_of(track).y > 0 &&
        !cause.category->allows.contains(visits_.back().stay.manoeuvres[exit]);
    if (as_a_turn_sign || (!risks_[exit].closed && !track.is_arrow())) {
      if (std::ranges::contains(on_the_approach, cause.sign)) continue;
      on_the_approach.push_back(cause.sign);
    } else {
      sign.exit = exit;
    }
    signs.push_back(std::move(sign));
  }
  if (visits_.empty()) return signs;
  for (const std::size_t id : signs_.nearby()) {
    const SignTrack& sign = signs_.all().at(id);
    if (binds(sign)) continue;
    if (auto addressed = as_addressed(sign)) signs.push_back(*std::move(addressed));
  }
  return signs;
}

}  // namespace rulenav
