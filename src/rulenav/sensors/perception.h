#pragma once

#include "rulenav/mapping/sign_watch.h"
#include "rulenav/net/chat.h"
#include "rulenav/sensors/sight.h"
#include "rulenav/vlm/vlm_judge.h"
#include "rulenav/zero_shot/zero_shot.h"

namespace rulenav {

enum class ModelPreset : std::uint8_t { kPaper, kSmall };
constexpr Names<2> names_of(ModelPreset) { return {"paper", "small"}; }

enum class Decider : std::uint8_t { kRule, kVlm };
constexpr Names<2> names_of(Decider) { return {"rule", "vlm"}; }

struct PerceptionOptions {
  SightKind kind = SightKind::kBuiltin;  ///< One that reads pictures.
  fs::path weights;                      ///< Of `./run train`, in place of the built-in ones.
  double doubt = 0.1;                    ///< For the cascade: see VlmOptions.
  /// Gives each model that `reader` and `chat` leave unnamed.
  ModelPreset preset = ModelPreset::kPaper;
  ZeroShotOptions reader;
  ChatOptions chat;
  std::optional<Decider> verdict;  ///< By default the VLM if `chat` has an address.
  bool detection = true;           ///< Not needed where the boxes are given.
  bool grounding = true;
  bool cache = true;
  VlmOptions vlm;
  JudgeOptions judge;
  TrackerOptions tracker;
  /// If set, it makes the reader, whose readings are not kept on disk.
  std::function<std::unique_ptr<SignReader>(const Catalogue&)> own_reader;
};

/// The models of a sight, ready for use. The catalogue must outlive it.
class Perception {
 public:
  /// Refuses a model that cannot be had, and a server that does not answer.
  Perception(const Catalogue& catalogue, Traveller traveller, PerceptionOptions options);
  Perception(const Perception&) = delete;
  Perception& operator=(const Perception&) = delete;

  const SignPipeline& pipeline() const { return pipeline_; }
  /// As Sight::describe.
  void describe(Json& options, Json& inputs) const;

 private:
  PerceptionOptions options_;
  ResultCache cache_;
  std::unique_ptr<ChatClient> vlm_;
  std::unique_ptr<SignReader> reader_;
  ViewMemory memory_;
  std::unique_ptr<VlmJudge> vlm_judge_;
  Judge judge_;
  SignPipeline pipeline_;
};

}  // namespace rulenav
