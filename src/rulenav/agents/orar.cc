#include "rulenav/agents/orar.h"

#include <unordered_set>

#include <embedded.h>
#include "rulenav/agents/detail/trained_files.h"
#include "rulenav/agents/orar_senses.h"
#include "rulenav/core/hash.h"
#include "rulenav/inference/network.h"

namespace rulenav {
namespace {

/// People write some fifty. The rest is not read.
constexpr std::size_t kMostWords = 2'000;

struct OrarFiles {
  fs::path folder;
  TextFile index{"the built-in ORAR", std::string(embedded::weights_orar_json())};
  std::string encoder{embedded::weights_encoder_onnx()};
  std::string decoder{embedded::weights_decoder_onnx()};
  std::string trained_on{embedded::weights_trained_on_txt()};  ///< A fingerprint a line.
};

class Orar final : public Policy {
 public:
  explicit Orar(const OrarFiles& files)
      : folder_(files.folder),
        encoder_(files.folder / "encoder.onnx", files.encoder),
        decoder_(files.folder / "decoder.onnx", files.decoder),
        fingerprint_(fingerprint_of({files.index.text, files.encoder, files.decoder})) {
    for (const std::string_view line : lines_of(files.trained_on)) trained_on_.emplace(line);
    with_json(files.index, [&](const JsonValue& index) {
      index.check_format();
      steps_ = index.at("steps").integer();
      stop_bias_ = static_cast<float>(index.at("stop_bias").number());
      vocabulary_ = Vocabulary(index.at("words"));
    });
  }

  std::unique_ptr<Agent> agent_for(const AgentSetting& setting) const override {
    if (setting.dialect != Dialect::kTouchdown)
      throw Error("orar was trained in the touchdown dialect", "Leave out --dialect");
    return std::make_unique<Reading>(*this, setting.graph, setting.episode.instruction);
  }

  void describe(Json& options, Json& inputs) const override {
    describe_weights(folder_, fingerprint_, options, inputs);
  }

  bool was_trained_on(const Episode& episode) const override {
    return trained_on_.contains(fingerprint_of_instruction(episode.instruction));
  }

 private:
  class Reading final : public Agent {
   public:
    Reading(const Orar& model, const Graph& graph, std::string_view instruction)
        : model_(&model), graph_(&graph) {
      const std::vector<std::string> said = words_of(instruction);
      Tensor words =
          model.vocabulary_.numbers_of(std::span(said).first(std::min(said.size(), kMostWords)));
      memory_ = model.outputs_of(model.encoder_, std::array{&words}, 3);
    }

    Action act(const State& state) override {
      if (step_ == model_->steps_) return Action::kStop;
      const OrarSenses senses(*graph_, heading_.value_or(state.heading), state);
      Tensor given{{1, 1, 4},
                   {static_cast<float>(last_action_), static_cast<float>(senses.junction),
                    static_cast<float>(senses.turn), static_cast<float>(step_++)}};
      std::vector<Tensor> answer = model_->outputs_of(
          model_->decoder_, std::array{&given, &memory_[0], &memory_[1], &memory_[2]}, 2);
      memory_[2] = std::move(answer[1]);
      heading_ = state.heading;
      std::vector<float>& scores = answer[0].values;
      scores.at(kOrarActions.size() - 1) += model_->stop_bias_;
      last_action_ = std::ranges::max_element(scores) - scores.begin();
      return kOrarActions.at(last_action_);
    }

   private:
    const Orar* model_;
    const Graph* graph_;
    std::vector<Tensor> memory_;  ///< The words' keys and values, and the recurrent state.
    std::optional<Heading> heading_;
    std::size_t last_action_ = kOrarActions.size();
    std::int64_t step_ = 0;
  };

  std::vector<Tensor> outputs_of(const TensorNetwork& network, std::span<Tensor* const> inputs,
                                 std::size_t count) const {
    std::vector<Tensor> outputs = network.run(inputs);
    if (outputs.size() != count)
      Source{folder_}.fail("these are not ORAR's weights", "Run `./run train-orar` again");
    return outputs;
  }

  fs::path folder_;
  TensorNetwork encoder_;
  TensorNetwork decoder_;
  std::string fingerprint_;
  Vocabulary vocabulary_;
  std::unordered_set<std::string> trained_on_;
  std::int64_t steps_ = 0;
  /// Where the goal is unsure, stopping is likely at no single step, and so would come too late.
  float stop_bias_ = 0;
};

}  // namespace

std::shared_ptr<const Policy> orar_policy(const fs::path& weights) {
  if (weights.empty()) return std::make_shared<Orar>(OrarFiles());
  if (!fs::exists(weights / "orar.json"))
    Source{weights}.fail("it has no orar.json", "Name the --out of a finished `./run train-orar`");
  const fs::path trained_on = weights / "trained_on.txt";
  if (!fs::exists(trained_on))
    warn(trained_on.string() + " is missing, so a run on the training data will not be labelled.");
  return std::make_shared<Orar>(
      OrarFiles{weights, read_text(weights / "orar.json"),
                read_bytes(weights / "encoder.onnx", kMaxTextBytes),
                read_bytes(weights / "decoder.onnx", kMaxTextBytes),
                fs::exists(trained_on) ? read_text(trained_on).text : ""});
}

}  // namespace rulenav
