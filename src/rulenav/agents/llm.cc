#include "rulenav/agents/llm.h"

#include "rulenav/agents/detail/standpoints.h"
#include "rulenav/agents/prompt_template.h"
#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

/// Times that the model is asked for one action.
constexpr int kMostAsks = 3;

/// The "signs" of an answer in JSON.
std::string signs_in(std::string_view reply) {
  const auto answer = nlohmann::json::parse(answer_in(reply), nullptr, false);
  return answer.contains("signs") && answer["signs"].is_string()
             ? std::string(trimmed(answer["signs"].get_ref<const std::string&>()))
             : "";
}

class LlmAgent final : public Agent {
 public:
  LlmAgent(const ChatClient& client, const LlmOptions& options, const PromptTemplate& prompt,
           const AgentSetting& setting, const Landmarks& landmarks, std::once_flag& warned)
      : client_(&client),
        options_(&options),
        prompt_(&prompt),
        verbaliser_(setting, landmarks),
        standpoints_(setting),
        warned_(&warned),
        slots_{{"traveller", std::string(activity_of(setting.traveller))},
               {"u-turns", setting.u_turns == UTurns::kAnywhere
                               ? ""
                               : " You may turn round only at a junction, at a dead end, or where "
                                 "the street is closed."},
               {"actions", joined(verbaliser_.choices())},
               {"directions", as_quotation(setting.episode.instruction)},
               {"pictures", ""},
               {"answer", options.sends_views
                              ? R"(Answer in JSON, with the "signs" that you can read and where )"
                                R"(they stand (or ""), and then the name of the "action".)"
                              : "Answer with its name alone."}} {}

  Action act(const State& state) override {
    ChatRequest request = request_at(state);
    for (int asks = 0; asks < kMostAsks; ++asks) {
      if (const std::optional<Action> action = ask(request)) {
        verbaliser_.record(*action,
                           options_->sends_views ? signs_in(exchanges_.back().answer) : "");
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
  std::vector<Exchange> take_exchanges() override { return std::exchange(exchanges_, {}); }
  void hear_refusal(const std::string& reason) override { verbaliser_.record_refusal(reason); }

 private:
  Json schema() const {
    Json properties;
    if (options_->sends_views) properties["signs"] = {{"type", "string"}};
    properties["action"] = {{"type", "string"}, {"enum", verbaliser_.choices()}};
    return {{"type", "object"},
            {"properties", properties},
            {"required", options_->sends_views ? Json{"signs", "action"} : Json{"action"}},
            {"additionalProperties", false}};
  }

  void note(const ChatRequest& request, const ChatAnswer& answer) {
    const std::string_view same(request.text.begin(),
                                std::ranges::mismatch(request.text, last_prompt_).in1);
    const std::string_view lines = same.substr(0, same.rfind('\n') + 1);
    exchanges_.emplace_back(verbaliser_.actions(), std::ranges::count(lines, '\n'),
                            request.text.substr(lines.size()), request.images.size(), answer.text,
                            answer.tokens);
    last_prompt_ = request.text;
  }

  std::optional<Action> ask(ChatRequest request) {
    if (with_schema_) request.schema = schema();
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
    note(request, *answer);
    const std::optional<Action> named = verbaliser_.read(answer->text, answer->whole);
    if (!named && !answer->whole) {
      std::call_once(
          *warned_, warn,
          "Some answers are cut off before they name an action. Raise --llm-max-tokens.");
    }
    return named;
  }

  std::vector<std::string> pictures_from(const Standpoint& here, bool has_moved) {
    std::vector<std::string> pictures;
    for (const double turn : kViewTurns) {
      const Camera camera = llm_camera(here.heading.turned(turn), options_->view_width);
      pictures.push_back(data_url(options_->sight->view(here, camera)));
    }
    // A junction's signs may stand before it, and are then behind one who has reached it.
    if (has_moved) before_the_move_ = ahead_;
    ahead_ = pictures[1];
    slots_["pictures"] = "The pictures show what is now on your left, ahead and on your right. ";
    if (before_the_move_.empty()) return pictures;
    slots_["pictures"] += "The fourth shows what was ahead before your last move. ";
    pictures.push_back(before_the_move_);
    return pictures;
  }

  ChatRequest request_at(const State& state) {
    const Standpoint here = standpoints_.at(state);
    verbaliser_.observe(
        state, options_->sight ? options_->sight->landmarks(here) : std::vector<SeenLandmark>());
    ChatRequest request;
    if (options_->sends_views) request.images = pictures_from(here, bool(state.just_took));
    slots_["history"] = verbaliser_.history();
    slots_["step"] = std::to_string(verbaliser_.actions() + 1);
    request.text = prompt_->filled(slots_);
    return request;
  }

  const ChatClient* client_;
  const LlmOptions* options_;
  const PromptTemplate* prompt_;
  Verbaliser verbaliser_;
  Standpoints standpoints_;
  std::once_flag* warned_;
  std::map<std::string, std::string> slots_;
  std::string ahead_;  ///< The latest picture that way.
  std::string before_the_move_;
  std::string last_prompt_;
  std::vector<Exchange> exchanges_;
  bool with_schema_ = true;
  std::size_t unusable_ = 0;
};

class LlmPolicy final : public Policy {
 public:
  LlmPolicy(const Graph& graph, const LlmOptions& options)
      : options_(options),
        prompt_(options.prompt.empty() ? PromptTemplate()
                                       : PromptTemplate(read_text(options.prompt))),
        landmarks_(options.landmarks.empty() ? Landmarks()
                                             : read_landmarks(read_text(options.landmarks), graph)),
        cache_(options.cache ? cache_folder() / "readings" : fs::path()),
        client_(options.chat, cache_) {}

  std::unique_ptr<Agent> agent_for(const AgentSetting& setting) const override {
    return std::make_unique<LlmAgent>(client_, options_, prompt_, setting, landmarks_, warned_);
  }

  void describe(Json& options, Json& inputs) const override {
    options.update({{"llm", client_.model()}, {"llm_max_tokens", client_.max_tokens()}});
    Json seen = Json::array();
    for (const auto& [node, landmark] : landmarks_)
      seen.push_back({node.index(), landmark.name, landmark.heading.degrees()});
    inputs["landmarks"] = fingerprint_of({json_text(seen)});
    if (options_.sight) options_.sight->describe(options, inputs);
    if (options_.sends_views)
      options.update({{"llm_views", true}, {"llm_view_width", options_.view_width}});
    options["llm_prompt"] = options_.prompt.empty() ? "built-in" : "own";
    inputs["llm_prompt"] = prompt_.fingerprint();
  }

  int episodes_at_once() const override { return options_.requests; }

  std::vector<std::string> privileges() const override {
    return options_.sight ? options_.sight->privileges() : std::vector<std::string>();
  }

 private:
  LlmOptions options_;
  PromptTemplate prompt_;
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
