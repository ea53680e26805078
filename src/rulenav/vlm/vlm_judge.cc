#include "rulenav/vlm/vlm_judge.h"

#include "rulenav/vlm/visual_prompt.h"

namespace rulenav {
namespace {

std::vector<std::string> pictures_of(const Evidence& evidence, bool macro_micro) {
  const Image picture = evidence.view->picture();
  if (!macro_micro) return {data_url(plain_view(picture))};
  return {data_url(macro_view(picture, evidence.sign.box, evidence.view->signs)),
          data_url(micro_view(picture, evidence.sign.box))};
}

}  // namespace

std::expected<Answer, std::string> VlmJudge::ask(const Evidence& evidence, Manoeuvre move,
                                                 SightTally& tally) const {
  const Question question{move, traveller_, evidence.sign.category, options_.macro_micro,
                          options_.reasoning};
  std::vector<std::string> pictures;
  try {
    pictures = pictures_of(evidence, options_.macro_micro);
  } catch (const Error&) {
    return std::unexpected("the sign's picture can no longer be had");
  }
  const auto put = [&](std::string text, Json schema) {
    auto reply = vlm_->ask({pictures, std::move(text), std::move(schema)});
    tally[SightStage::kVlm] += reply ? reply->seconds : reply.error().seconds;
    return reply;
  };

  ++tally[Count::kQuestions];
  const auto first = put(question.text(), question.schema());
  // A server that does not know schemas refuses the request.
  if (!first && !first.error().refused) return std::unexpected(first.error().cause);
  if (auto answer = first && first->whole ? question.read(first->text) : std::nullopt)
    return *answer;

  ++tally[Count::kRetried];
  const auto second = put(question.simple_text(), {});
  if (!second) return std::unexpected(second.error().cause);
  if (!second->whole) return std::unexpected("its answer was cut off; raise --vlm-max-tokens");
  if (auto answer = Question::read_simple(second->text)) return *answer;
  return std::unexpected("its answer, " + excerpt(second->text) + ", is malformed");
}

bool VlmJudge::needs_vlm(const Evidence& evidence, Manoeuvre move) const {
  if (evidence.sign.back || evidence.closes_by_the_map()) return false;
  if (!options_.doubt || evidence.sign.category == nullptr) return true;
  const double risk = risk_of(evidence.sign.odds, traveller_, move);
  return risk > *options_.doubt && risk < 1 - *options_.doubt;
}

Verdict VlmJudge::review(const Evidence& evidence, Manoeuvre move, const Verdict& by_rule,
                         SightTally& tally) const {
  if (!needs_vlm(evidence, move)) return by_rule;

  const auto answer = ask(evidence, move, tally);
  if (!answer) {
    ++tally[Count::kFailed];
    const std::string failure = formatted("the VLM failed ({})", answer.error());
    if (options_.on_failure == Fallback::kStop) return {Verdict::Kind::kFailed, failure};
    return {by_rule.kind, formatted("{}, and {}", failure, by_rule.reason)};
  }
  std::string reason = answer->safe ? "the VLM finds it safe" : "the VLM forbids it";
  if (!answer->reasoning.empty()) reason += formatted(": {:.400}", answer->reasoning);
  return {answer->safe ? Verdict::Kind::kSafe : Verdict::Kind::kForbidden, reason, answer->instead};
}

}  // namespace rulenav
