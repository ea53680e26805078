#include "rulenav/agents/llm.h"

#include "rulenav/agents/detail/standpoints.h"
#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

/// Times that the model is asked for one action.
constexpr int kMostAsks = 3;

class LlmAgent final : public Agent {
 public:
  LlmAgent(const ChatClient& client, const LlmOptions& options, const AgentSetting& setting,
           const Landmarks& landmarks, std::once_flag& warned)
      : client_(&client),
        options_(&options),
        verbaliser_(setting, landmarks),
        standpoints_(setting),
        warned_(&warned) {}

  Action act(const State& state) override {
    ChatRequest request = request_at(state);
    for (int asks = 0; asks < kMostAsks; ++asks) {
      if (const std::optional<Action> action = ask(request)) {
        verbaliser_.record(*action);
        return *action;
      }
      ++unusable_;
      // The same question would get the same answer, from the model or the cache.
      request.text += formatted("\nThat answer was unclear. Write only one of: {}.",
                                joined(verbaliser_.choices()));
    }
    // A move that the model never chose could break a rule in its name.
    return Action::kStop;
  }

  std::size_t unusable_answers() const override { return unusable_; }

 private:
  std::optional<Action> ask(ChatRequest request) {
    if (with_schema_) {
      request.schema = {
          {"type", "object"},
          {"properties", {{"action", {{"type", "string"}, {"enum", verbaliser_.choices()}}}}},
          {"required", {"action"}},
          {"additionalProperties", false}};
    }
    auto answer = client_->ask(request);
    if (!answer && answer.error().refused && std::exchange(with_schema_, false))
      answer = client_->ask({.images = request.images, .text = request.text});
    if (!answer) {
      throw Error("the language model did not answer: " + answer.error().cause,
                  "See to its server, and run this again to resume");
    }
    if (!answer->whole && answer_in(answer->text).empty()) {
      throw Error(
          formatted("the language model's answers are cut off at {} tokens, before they begin",
                    client_->max_tokens()),
          "Raise --llm-max-tokens; a reasoning model needs thousands");
    }
    const std::optional<Action> named = verbaliser_.read(answer->text, answer->whole);
    if (!named && !answer->whole) {
      std::call_once(
          *warned_, warn,
          "Some answers are cut off before they name an action. Raise --llm-max-tokens.");
    }
    return named;
  }

  ChatRequest request_at(const State& state) {
    if (!options_->sight) return {.text = verbaliser_.question(state)};
    const Standpoint here = standpoints_.at(state);
    ChatRequest request{.text = verbaliser_.question(state, options_->sight->landmarks(here))};
    if (!options_->sends_views) return request;
    for (const double turn : {-90, 0, 90}) {
      request.images.push_back(
          data_url(options_->sight->view(here, {state.heading.turned(turn), 0, 100, {512, 320}})));
    }
    request.text.insert(0, "The pictures show what is now on your left, ahead and on your right. ");
    return request;
  }

  const ChatClient* client_;
  const LlmOptions* options_;
  Verbaliser verbaliser_;
  Standpoints standpoints_;
  std::once_flag* warned_;
  bool with_schema_ = true;
  std::size_t unusable_ = 0;
};

class LlmPolicy final : public Policy {
 public:
  LlmPolicy(const Graph& graph, const LlmOptions& options)
      : options_(options),
        landmarks_(options.landmarks.empty() ? Landmarks()
                                             : read_landmarks(read_text(options.landmarks), graph)),
        cache_(options.cache ? cache_folder() / "readings" : fs::path()),
        client_(options.chat, cache_) {}

  std::unique_ptr<Agent> agent_for(const AgentSetting& setting) const override {
    return std::make_unique<LlmAgent>(client_, options_, setting, landmarks_, warned_);
  }

  void describe(Json& options, Json& inputs) const override {
    options.update({{"llm", client_.model()}, {"llm_max_tokens", client_.max_tokens()}});
    Json seen = Json::array();
    for (const auto& [node, landmark] : landmarks_)
      seen.push_back({node.index(), landmark.name, landmark.heading.degrees()});
    inputs["landmarks"] = fingerprint_of({json_text(seen)});
    if (options_.sight) options_.sight->describe(options, inputs);
    if (options_.sends_views) options["llm_views"] = true;
  }

  std::vector<std::string> privileges() const override {
    return options_.sight ? options_.sight->privileges() : std::vector<std::string>();
  }

 private:
  LlmOptions options_;
  Landmarks landmarks_;
  ResultCache cache_;
  ChatClient client_;
  mutable std::once_flag warned_;
};

}  // namespace

std::shared_ptr<const Policy> llm_policy(const Graph& graph, LlmOptions options) {
  if (options.chat.url.empty()) {
    throw Error("the agent llm needs a server",
                "Start one with `./run vlm small`, and give its address as --llm-url");
  }
  if (options.sends_views && !options.sight)
    throw Error("the agent llm has no views to send", "Give its options a sight");
  name_served_model(options.chat, "smolvlm");
  return std::make_shared<LlmPolicy>(graph, options);
}

}  // namespace rulenav
