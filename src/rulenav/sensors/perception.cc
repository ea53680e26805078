#include "rulenav/sensors/perception.h"

#include "rulenav/detection/builtin_reader.h"
#include "rulenav/sensors/detail/view_store.h"

namespace rulenav {
namespace {

PerceptionOptions completed(PerceptionOptions options) {
  if (options.kind == SightKind::kDetections)
    throw Error("simulated detections come from no picture", "Name another --sight");
  if (options.kind == SightKind::kZeroShot ? !options.weights.empty()
                                           : options.reader.any_given()) {
    throw Error(
        "--reader is for the built-in reader, and --detector, --grounder and --cue-threshold for "
        "zero-shot",
        "Give only those of the --sight");
  }
  if (options.own_reader && options.kind == SightKind::kZeroShot)
    throw Error("there are two readers", "Leave out your own, or the zero-shot sight's options");
  if (options.kind == SightKind::kZeroShot) options.tracker.calibrated = false;
  if (options.kind == SightKind::kCascade) {
    if (options.verdict == Decider::kRule)
      throw Error("a cascade ends in the VLM", "Leave out --verdict, or use --sight builtin");
    options.verdict = Decider::kVlm;
    options.vlm.doubt = options.doubt;
  }
  const auto fill = [&](std::string& name, const char* paper, const char* small) {
    if (name.empty()) name = options.preset == ModelPreset::kPaper ? paper : small;
  };
  fill(options.reader.detector, "grounding-dino", "detr");
  fill(options.reader.grounder, "siglip2", "siglip");
  name_served_model(options.chat, options.preset == ModelPreset::kPaper ? "qwen3-vl" : "smolvlm");
  if (!options.detection) options.reader.detector.clear();
  if (!options.grounding) options.reader.grounder.clear();

  if (!options.verdict) options.verdict = options.chat.url.empty() ? Decider::kRule : Decider::kVlm;
  if (options.verdict == Decider::kVlm && options.chat.url.empty()) {
    throw Error("the VLM is to decide, but no server is named",
                "Start one with `./run vlm`, and give its address as --vlm-url");
  }
  if (options.verdict == Decider::kRule && !options.grounding)
    throw Error("without grounding there is no rule to decide by", "Name a VLM with --vlm-url");
  return options;
}

std::unique_ptr<SignReader> reader_for(const Catalogue& catalogue, const PerceptionOptions& options,
                                       const ResultCache& cache) {
  if (options.own_reader) return options.own_reader(catalogue);
  if (options.kind == SightKind::kZeroShot)
    return std::make_unique<ZeroShotReader>(catalogue, options.reader, cache);
  return std::make_unique<BuiltinReader>(catalogue, options.weights.empty()
                                                        ? ReaderWeights::built_in()
                                                        : ReaderWeights::read(options.weights));
}

/// The zero-shot reader keeps its models' results itself.
ViewMemory::Store store_for(const Catalogue& catalogue, const PerceptionOptions& options) {
  if (!options.cache || options.own_reader || options.kind == SightKind::kZeroShot) return {};
  return std::bind_front(&ViewStore::get,
                         std::make_shared<ViewStore>(cache_folder() / "views", catalogue));
}

}  // namespace

Perception::Perception(const Catalogue& catalogue, Traveller traveller, PerceptionOptions options)
    : options_(completed(std::move(options))),
      cache_(options_.cache ? cache_folder() / "readings" : fs::path()),
      vlm_(options_.verdict == Decider::kVlm ? std::make_unique<ChatClient>(options_.chat, cache_)
                                             : nullptr),
      reader_(reader_for(catalogue, options_, cache_)),
      memory_(store_for(catalogue, options_)),
      vlm_judge_(vlm_ ? std::make_unique<VlmJudge>(*vlm_, traveller, options_.vlm) : nullptr),
      judge_(vlm_judge_.get(), traveller, options_.judge),
      pipeline_{reader_.get(),    &judge_,           traveller,
                options_.tracker, reader_->models(), options_.cache ? &memory_ : nullptr} {
  if (vlm_) pipeline_.models.push_back({"vlm", vlm_->model()});
}

void Perception::describe(Json& options, Json& inputs) const {
  options.update(
      {{"reader", nullptr}, {"detector", nullptr}, {"grounder", nullptr}, {"vlm", nullptr}});
  options.update(to_json(pipeline_.models));
  options.update({{"verdict", name_of(vlm_ ? Decider::kVlm : Decider::kRule)},
                  {"reach", options_.tracker.reach},
                  {"risk", options_.tracker.risk},
                  {"left_hand_traffic", options_.tracker.left_hand_traffic}});
  if (options_.own_reader) options["sight"] = "own";
  if (options_.reader.cue_threshold) options["cue_threshold"] = *options_.reader.cue_threshold;
  if (options_.vlm.doubt) options["doubt"] = *options_.vlm.doubt;
  if (vlm_) {
    options.update({{"grounding", options_.grounding},
                    {"macro_micro", options_.vlm.macro_micro},
                    {"reasoning", options_.vlm.reasoning},
                    {"on_vlm_failure", name_of(options_.vlm.on_failure)},
                    {"sure", options_.judge.sure},
                    {"vlm_max_tokens", vlm_->max_tokens()}});
  }
  inputs["sight"] = reader_->fingerprint();
}

}  // namespace rulenav
