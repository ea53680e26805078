#include "rulenav/mapping/exit_verdicts.h"

namespace rulenav {

const Verdict& ExitVerdicts::verdict_on(std::size_t sign, Manoeuvre move) {
  if (const auto known = verdicts_.find({sign, move}); known != verdicts_.end())
    return known->second;
  const Verdict& verdict = verdicts_[{sign, move}] = judge_->decide(evidence_[sign], move, *tally_);
  if (verdict.instead && !judge_->surely_forbids(evidence_[sign], *verdict.instead)) {
    verdicts_.try_emplace({sign, *verdict.instead}, Verdict::Kind::kSafe,
                          "the VLM gave it as the correct action");
  }
  return verdict;
}

Ruling ExitVerdicts::rule_on(ExitIndex exit) {
  std::vector<std::string> reasons;
  const auto note = [&](const std::string& reason) {
    if (!std::ranges::contains(reasons, reason)) reasons.push_back(reason);
  };
  for (std::size_t sign = 0; sign < evidence_.size(); ++sign) {
    const Evidence& evidence = evidence_[sign];
    if (evidence.exit && evidence.exit != exit) {
      if (evidence.binding) {
        note(formatted("the {} sign closes another exit ({})", evidence.sign.category->name,
                       name_of(exits_.at(*evidence.exit))));
      }
      continue;
    }
    // Taking an exit is going straight, as seen by one who faces the sign at its mouth.
    const Verdict& verdict =
        verdict_on(sign, evidence.exit ? Manoeuvre::kStraight : exits_.at(exit));
    if (verdict.kind == Verdict::Kind::kSafe) {
      note(verdict.reason);
      continue;
    }
    Ruling ruling{evidence.exit ? Ruling::Kind::kClosed : Ruling::Kind::kBanned,
                  name_or_unknown(evidence.sign.category), verdict.reason};
    if (verdict.kind == Verdict::Kind::kFailed) ruling.kind = Ruling::Kind::kFailed;
    return ruling;
  }
  return {Ruling::Kind::kSafe, "",
          reasons.empty() ? "no sign was seen that governs this move" : joined(reasons, "; ")};
}

std::optional<Manoeuvre> ExitVerdicts::instead_of(ExitIndex exit, ExitSet unseen) {
  if (rule_on(exit).kind == Ruling::Kind::kFailed) return std::nullopt;
  std::vector<Manoeuvre> choices;
  for (const auto& [question, verdict] : verdicts_) {
    if (verdict.instead) choices.push_back(*verdict.instead);
  }
  choices.insert(choices.end(), exits_.begin(), exits_.end());
  for (const Manoeuvre choice : choices) {
    const ExitIndex other = std::ranges::find(exits_, choice) - exits_.begin();
    if (other < exits_.size() && !unseen[other] && rule_on(other).kind == Ruling::Kind::kSafe)
      return choice;
  }
  return std::nullopt;
}

}  // namespace rulenav
