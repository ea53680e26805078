#include "rulenav/policies/llm.h"

#include <nlohmann/json.hpp>

#include "rulenav/core/hash.h"
#include "rulenav/models/model_store.h"

namespace rulenav {
namespace {

class LlmAgent final : public Agent {
 public:
  LlmAgent(const ChatClient& client, Verbaliser verbaliser)
      : client_(&client), verbaliser_(std::move(verbaliser)) {}

  Action act(const State& state) override {
    ChatRequest request{.text = verbaliser_.question(state)};
    if (with_schema_) {
      request.schema = {
          {"type", "object"},
          {"properties", {{"action", {{"type", "string"}, {"enum", verbaliser_.choices()}}}}},
          {"required", {"action"}},
          {"additionalProperties", false}};
    }
    auto answer = client_->ask(request);
    if (!answer && answer.error().refused && std::exchange(with_schema_, false))
      answer = client_->ask({.text = request.text});
    if (!answer) {
      throw Error("the language model did not answer: " + answer.error().cause,
                  "See to its server, and run this again to resume");
    }
    const std::optional<Action> named = verbaliser_.read(answer->text);
    if (!named) ++unusable_;
    const Action action = named.value_or(Action::kForward);
    verbaliser_.record(action);
    return action;
  }

  std::size_t unusable_answers() const override { return unusable_; }

 private:
  const ChatClient* client_;
  Verbaliser verbaliser_;
  bool with_schema_ = true;
  std::size_t unusable_ = 0;
};

class LlmPolicy final : public Policy {
 public:
  LlmPolicy(const Graph& graph, const LlmOptions& options)
      : landmarks_(options.landmarks.empty() ? Landmarks()
                                             : read_landmarks(read_text(options.landmarks), graph)),
        cache_(options.cache ? cache_folder() / "readings" : fs::path()),
        client_(options.chat, cache_),
        max_tokens_(options.chat.max_tokens) {}

  std::unique_ptr<Agent> agent_for(const AgentSetting& setting) const override {
    return std::make_unique<LlmAgent>(client_, Verbaliser(setting, landmarks_));
  }

  void describe(Json& options, Json& inputs) const override {
    options.update({{"llm", client_.model()}, {"llm_max_tokens", max_tokens_}});
    Json seen = Json::array();
    for (const auto& [node, landmark] : landmarks_)
      seen.push_back({node.index(), landmark.name, landmark.heading.degrees()});
    inputs["landmarks"] = fingerprint_of({seen.dump()});
  }

 private:
  Landmarks landmarks_;
  ResultCache cache_;
  ChatClient client_;
  int max_tokens_;
};

}  // namespace

std::shared_ptr<const Policy> llm_policy(const Graph& graph, LlmOptions options) {
  if (options.chat.url.empty()) {
    throw Error("the agent llm needs a server",
                "Start one with `./run vlm small`, and give its address as --llm-url");
  }
  if (const KnownModel* known = find_served_model(options.chat.model))
    options.chat.model = known->source;
  return std::make_shared<LlmPolicy>(graph, options);
}

}  // namespace rulenav
