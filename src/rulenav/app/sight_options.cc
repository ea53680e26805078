#include "rulenav/app/sight_options.h"

namespace rulenav::app {

void limit_tokens(ChatOptions& chat, std::optional<int> given) {
  chat.max_tokens = given.value_or(chat.max_tokens);
  chat.max_reasoning_tokens = given.value_or(kDefaultReasoningTokens);
}

Option& SightArguments::bind_reader(Command& command) {
  Option& sight = command.choice("--sight", kind, "Where the signs come from (default builtin)");
  command.path("--reader", given.weights, "A folder made by `./run train`, for the built-in one")
      .rare();
  command.group("ZERO-SHOT SIGHT", [&] {
    command.choice("--models", preset,
                   "The preset for each model that is not named (default paper)");
    command.text("--detector", given.reader.detector,
                 "A Grounding DINO or DETR, named as for `rulenav models`");
    command.text("--grounder", given.reader.grounder, "A SigLIP, likewise");
    command.number("--cue-threshold", given.reader.cue_threshold, 0, 1,
                   "The detector's least score (default 0.34, or 0.05 for DETR)");
    command.flag("--no-cache", no_cache, "Neither use nor keep readings on disk");
  });
  return sight;
}

Option& SightArguments::bind_verdict(Command& command) {
  Option* url = nullptr;
  command.group("VERDICT", [&] {
    command.choice("--verdict", given.verdict,
                   "What decides (default rule, or vlm if a server is named)");
    command.number("--risk", given.tracker.risk, 0.01, 1,
                   "Refuse a move that is at least so likely to be forbidden");
    command.number("--reach", given.tracker.reach, 3, 30,
                   "Metres beyond a place within which its signs usually stand");
    command.flag("--left-hand-traffic", given.tracker.left_hand_traffic,
                 "Signs stand on the left kerb");
    url = &command.text("--vlm-url", given.chat.url,
                        "An OpenAI-compatible server; any key comes from RULENAV_VLM_KEY");
    command.number("--doubt", given.doubt, 0, 0.5,
                   "A cascade asks if a move's risk is further than this from 0 and 1");
    command.text("--vlm-model", given.chat.model, "The model to ask the server for");
    command.flag("--no-reasoning", no_reasoning, "Ask for no chain of thought");
    command.choice("--on-vlm-failure", given.vlm.on_failure, "What then decides");
    command.number("--sure", given.judge.sure, 0, 1,
                   "Let the VLM waive a rule read with at most this confidence");
    command.number("--vlm-timeout", given.chat.timeout_seconds, 0.1, 3600,
                   "Seconds to wait for an answer");
    command.number("--vlm-attempts", given.chat.attempts, 1, 8, "Attempts at a request");
    command.number("--vlm-max-tokens", max_tokens, 1, 1e5,
                   "Longest answer (default 512, or 4096 for a reasoning model)");
  });
  return *url;
}

SightKind SightArguments::chosen() const {
  if (kind) return *kind;
  if (preset || given.reader.any_given()) return SightKind::kZeroShot;
  return given.chat.url.empty() || given.verdict ? SightKind::kBuiltin : SightKind::kCascade;
}

PerceptionOptions SightArguments::options() const {
  if (kind == SightKind::kOracle)
    throw Error("the oracle reads no pictures", "Name another --sight");
  PerceptionOptions options = given;
  options.kind = chosen();
  options.preset = preset.value_or(ModelPreset::kPaper);
  options.cache = !no_cache;
  options.vlm.reasoning = !no_reasoning;
  limit_tokens(options.chat, max_tokens);
  return options;
}

}  // namespace rulenav::app
