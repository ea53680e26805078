#include "cli/sight_options.h"

namespace rulenav::cli {

void SightArguments::bind_reader(Command& command) {
  for (const Option option : {
           command.choice("--models", given.preset, "The preset for each model that is not named"),
           command.text("--detector", given.reader.detector,
                        "A Grounding DINO or DETR, named as for `rulenav models`"),
           command.text("--grounder", given.reader.grounder, "A SigLIP, likewise"),
           command.number("--cue-threshold", given.reader.cue_threshold, 0, 1,
                          "The detector's least score (default 0.34, or 0.05 for DETR)"),
           command.flag("--no-cache", no_cache, "Neither use nor keep readings on disk"),
       }) {
    option.group("ZERO-SHOT SIGHT");
  }
}

Option SightArguments::bind_verdict(Command& command) {
  const Option url =
      command.text("--vlm-url", given.chat.url,
                   "An OpenAI-compatible server; any key comes from RULENAV_VLM_KEY");
  for (const Option option : {
           command.choice("--verdict", given.verdict,
                          "What decides (default rule, or vlm if a server is named)"),
           command.number("--reach", given.tracker.reach, 3, 30,
                          "Metres beyond a place within which a sign governs it"),
           command.flag("--left-hand-traffic", given.tracker.left_hand_traffic,
                        "Signs stand on the left kerb"),
           url,
           command.text("--vlm-model", given.chat.model, "The model to ask the server for"),
           command.flag("--no-reasoning", no_reasoning, "Ask for no chain of thought"),
           command.choice("--on-vlm-failure", given.judge.on_failure, "What then decides"),
           command.number("--sure", given.judge.sure, 0, 1,
                          "Confidence above which the VLM cannot waive a rule; 1 lets it"),
           command.number("--vlm-timeout", given.chat.timeout_seconds, 0.1, 3600,
                          "Seconds to wait for an answer"),
           command.number("--vlm-attempts", given.chat.attempts, 1, 8, "Attempts at a request"),
           command.number("--vlm-max-tokens", given.chat.max_tokens, 1, 1e5, "Longest answer"),
       }) {
    option.group("ZERO-SHOT VERDICT");
  }
  return url;
}

PerceptionOptions SightArguments::options() const {
  PerceptionOptions options = given;
  options.cache = !no_cache;
  options.judge.reasoning = !no_reasoning;
  return options;
}

}  // namespace rulenav::cli
