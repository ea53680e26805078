#include "rulenav/vlm/vlm_judge.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// A faulty VLM, which finds every move safe.
class TalkedRound final : public ChatModel {
 public:
  std::expected<ChatAnswer, ChatFailure> ask(const ChatRequest& /*request*/) const override {
    return ChatAnswer{R"({"verdict": "safe"})", true};
  }
};

TEST_CASE("a VLM waives an unsure reading only if it is let") {
  const Catalogue catalogue = Catalogue::built_in();
  const Category* no_left = catalogue.find("no-left");
  const double confidence = GENERATE(0.3, 0.6, 0.85);
  const bool cascade = GENERATE(false, true);
  const Evidence evidence{
      .sign = {{20, 20, 30, 30}, no_left, nullptr, confidence, {{no_left, confidence}}},
      .view = std::make_shared<SeenView>([] { return Image(80, 80, cv::Vec3b(9, 9, 9)); }),
      .binding = true};
  const TalkedRound model;
  const VlmJudge vlm(model, Traveller::kCar,
                     {.doubt = cascade ? std::optional(0.1) : std::nullopt});
  const auto verdict_with = [&](JudgeOptions options) {
    SightTally tally;
    return Judge(&vlm, Traveller::kCar, options).decide(evidence, Manoeuvre::kLeft, tally).kind;
  };
  CHECK(verdict_with({}) == Verdict::Kind::kForbidden);
  CHECK(verdict_with({.sure = 0.9}) == Verdict::Kind::kSafe);
}

}  // namespace
}  // namespace rulenav::testing
