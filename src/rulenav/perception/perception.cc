#include "rulenav/perception/perception.h"

namespace rulenav {
namespace {

PerceptionOptions completed(PerceptionOptions options) {
  const auto fill = [&](std::string& name, const char* paper, const char* small) {
    if (name.empty()) name = options.preset == ModelPreset::kPaper ? paper : small;
  };
  fill(options.reader.detector, "grounding-dino", "detr");
  fill(options.reader.grounder, "siglip2", "siglip");
  fill(options.chat.model, "qwen3-vl", "smolvlm");
  if (const KnownModel* known = find_served_model(options.chat.model)) {
    options.chat.model = known->source;
  }
  if (!options.detection) options.reader.detector.clear();
  if (!options.grounding) options.reader.grounder.clear();

  if (!options.verdict) options.verdict = options.chat.url.empty() ? Decider::kRule : Decider::kVlm;
  if (options.verdict == Decider::kVlm && options.chat.url.empty()) {
    throw Error("the VLM is to decide, but no server is named",
                "Start one with `./run vlm`, and give its address as --vlm-url");
  }
  if (options.verdict == Decider::kRule && !options.grounding) {
    throw Error("without grounding there is no rule to decide by", "Name a VLM with --vlm-url");
  }
  return options;
}

}  // namespace

Perception::Perception(const Catalogue& catalogue, Traveller traveller, PerceptionOptions options)
    : options_(completed(std::move(options))),
      cache_(options_.cache ? cache_folder() / "readings" : fs::path()),
      vlm_(options_.verdict == Decider::kVlm ? std::make_unique<ChatClient>(options_.chat, cache_)
                                             : nullptr),
      reader_(catalogue, options_.reader, cache_),
      judge_(vlm_.get(), traveller, options_.judge),
      eyes_{&reader_, &judge_, traveller, options_.tracker, reader_.models()} {
  if (vlm_) eyes_.models.push_back({"vlm", vlm_->model()});
}

void Perception::describe(Json& options, Json& inputs) const {
  options.update({{"detector", nullptr}, {"grounder", nullptr}, {"vlm", nullptr}});
  options.update(to_json(eyes_.models));
  options.update({{"verdict", name_of(vlm_ ? Decider::kVlm : Decider::kRule)},
                  {"reach", options_.tracker.reach},
                  {"left_hand_traffic", options_.tracker.left_hand_traffic}});
  if (options_.reader.cue_threshold) options["cue_threshold"] = *options_.reader.cue_threshold;
  if (vlm_) {
    options.update({{"grounding", options_.grounding},
                    {"macro_micro", options_.judge.macro_micro},
                    {"reasoning", options_.judge.reasoning},
                    {"on_vlm_failure", name_of(options_.judge.on_failure)},
                    {"sure", options_.judge.sure},
                    {"vlm_max_tokens", options_.chat.max_tokens}});
  }
  inputs["sight"] = reader_.fingerprint();
}

}  // namespace rulenav
