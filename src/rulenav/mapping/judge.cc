#include "rulenav/mapping/judge.h"

#include "rulenav/rules/sighting.h"

namespace rulenav {
namespace {

std::string why_unknown(const Odds& odds, Traveller traveller) {
  const Category* likeliest = odds.front().category;
  if (likeliest == nullptr || !likeliest->restricts(traveller))
    return "a sign is unknown, and shows no known restriction";
  return formatted("a sign is unknown: it may be {}, but only with a chance of {:.2f}",
                   likeliest->name, odds.front().chance);
}

Verdict by_rule(const Evidence& evidence, Manoeuvre move, Traveller traveller) {
  const Category* rule = evidence.sign.category;
  if (evidence.sign.is_unread()) return {Verdict::Kind::kFailed, "a sign was found but not read"};
  if (evidence.sign.back) return {Verdict::Kind::kSafe, "a sign shows only its back"};
  if (rule == nullptr) return {Verdict::Kind::kSafe, why_unknown(evidence.sign.odds, traveller)};
  if (!evidence.set_aside.empty())
    return {Verdict::Kind::kSafe, SetAside{rule->name, evidence.set_aside}.text()};
  if (rule->allows != ManoeuvreSet::all() && !rule->restricts(traveller)) {
    return {Verdict::Kind::kSafe,
            formatted("the {} sign does not bind a {}", rule->name, name_of(traveller))};
  }
  if (!evidence.forbids(move)) {
    return {Verdict::Kind::kSafe, formatted("the {} sign does not forbid it", rule->name)};
  }
  const std::string reason =
      rule->closes_link || evidence.exit
          ? formatted("the {} sign closes this exit", rule->name)
          : formatted("the {} sign does not allow {}", rule->name, name_of(move));
  return {Verdict::Kind::kForbidden, evidence.sign.plate ? reason + kUnreadPlate : reason};
}

}  // namespace

Verdict Judge::decide(const Evidence& evidence, Manoeuvre move, SightTally& tally) const {
  Verdict rule = by_rule(evidence, move, traveller_);
  if (second_ == nullptr) return rule;
  Verdict second = second_->review(evidence, move, rule, tally);
  if (second.kind != Verdict::Kind::kSafe || rule.kind != Verdict::Kind::kForbidden ||
      !surely_forbids(evidence, move))
    return second;
  ++tally[Count::kOverruled];
  return {rule.kind, rule.reason + ", which the VLM may not waive"};
}

}  // namespace rulenav
