#pragma once

#include "rulenav/mapping/judge.h"
#include "rulenav/net/chat_model.h"
#include "rulenav/vlm/question.h"

namespace rulenav {

enum class Fallback : std::uint8_t { kRule, kStop };
constexpr Names<2> names_of(Fallback) { return {"rule", "stop"}; }

struct VlmOptions {
  bool reasoning = true;
  bool macro_micro = true;
  Fallback on_failure = Fallback::kRule;
  /// If set, the VLM is asked only about an unknown sign, or one whose chance of forbidding the
  /// move is further than this from both 0 and 1.
  std::optional<double> doubt;
};

/// Asks a VLM, which must outlive it, whether a sign allows a move.
class VlmJudge final : public SecondOpinion {
 public:
  VlmJudge(const ChatModel& vlm, Traveller traveller, const VlmOptions& options)
      : vlm_(&vlm), traveller_(traveller), options_(options) {}

  Verdict review(const Evidence& evidence, Manoeuvre move, const Verdict& by_rule,
                 SightTally& tally) const override;

 private:
  bool needs_vlm(const Evidence& evidence, Manoeuvre move) const;
  /// Its error is the cause.
  std::expected<Answer, std::string> ask(const Evidence& evidence, Manoeuvre move,
                                         SightTally& tally) const;

  const ChatModel* vlm_;
  Traveller traveller_;
  VlmOptions options_;
};

}  // namespace rulenav
