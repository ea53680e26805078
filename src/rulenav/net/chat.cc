#include "rulenav/net/chat.h"

#include <chrono>
#include <thread>

#include "rulenav/core/hash.h"
#include "rulenav/core/text.h"
#include "rulenav/net/http.h"
#include "rulenav/net/model_store.h"

namespace rulenav {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kLongestWait = 60;
/// A server may download and load the model at the first question.
constexpr double kTrialPatience = 10;
/// After so many, the server is taken to be down: each question gets one attempt until one works.
constexpr int kFailuresOfADeadServer = 3;

struct Unanswered : std::exception {
  explicit Unanswered(ChatFailure its_failure) : failure(std::move(its_failure)) {}
  ChatFailure failure;
};

std::string endpoint_of(std::string url) {
  if (!url.contains("://")) url = "http://" + url;
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw Error("the server's address is not one of HTTP",
                "Give one like http://127.0.0.1:8000/v1");
  }
  const std::size_t end = std::min(url.find('?'), url.size());
  const std::string query = url.substr(end);
  url.erase(end);
  while (url.ends_with('/')) url.pop_back();
  if (std::ranges::count(url, '/') == 2) url += "/v1";
  return url + (url.ends_with("/chat/completions") ? "" : "/chat/completions") + query;
}

std::optional<Json> read_completion(const std::string& body, const std::string& key) {
  const auto reply = nlohmann::json::parse(body, nullptr, false);
  const auto text_at = [&](const char* path) -> std::optional<std::string> {
    const nlohmann::json::json_pointer pointer(path);
    if (!reply.contains(pointer) || !reply[pointer].is_string()) return std::nullopt;
    return without_key(reply[pointer].get<std::string>(), key);
  };
  const auto finish = text_at("/choices/0/finish_reason");
  auto content = text_at("/choices/0/message/content");
  const nlohmann::json::json_pointer parts("/choices/0/message/content");
  if (reply.contains(parts) && reply[parts].is_array()) {
    std::string text;
    for (const auto& part : reply[parts]) {
      // Other parts hold the model's thoughts, or a refusal.
      const bool is_text =
          part.contains("text") && part["text"].is_string() &&
          (!part.contains("type") || part["type"] == "text" || part["type"] == "output_text");
      if (is_text) text += part["text"].get<std::string>();
    }
    content = without_key(text, key);
  }
  if (!finish && !content) return std::nullopt;
  Json completion{{"model", text_at("/model").value_or("")},
                  {"text", content.value_or("")},
                  {"whole", finish.value_or("stop") == "stop"}};
  const auto count_of = [&](const std::string& name) {
    const nlohmann::json::json_pointer place("/usage/" + name);
    const bool is_count = reply.contains(place) && reply[place].is_number_unsigned();
    return is_count ? reply[place].get<std::uint32_t>() : 0UZ;
  };
  if (const std::size_t prompt = count_of("prompt_tokens"); prompt > 0) {
    // Some servers count a model's thoughts only in the total.
    const std::size_t rest = std::max(count_of("total_tokens"), prompt) - prompt;
    completion["tokens"] = to_json(Tokens{prompt, std::max(count_of("completion_tokens"), rest)});
  }
  return completion;
}

std::string complaint_of(const HttpReply& reply, const std::string& key) {
  if (reply.status == 0) return reply.failure;
  if (reply.status == 200) return "the reply is no chat completion";
  std::string said = reply.body;
  const auto body = nlohmann::json::parse(reply.body, nullptr, false);
  for (const char* path : {"/error/message", "/error", "/detail", "/message"}) {
    const nlohmann::json::json_pointer pointer(path);
    if (body.contains(pointer) && body[pointer].is_string()) said = body[pointer];
  }
  constexpr std::size_t kLongest = 200;
  return formatted("HTTP status {}, {:?}", reply.status,
                   without_key(said, key).substr(0, kLongest));
}

/// OpenAI answers 400, and not with a completion, when the limit is too low to begin one.
bool ran_out_of_tokens(const HttpReply& reply) {
  return reply.status == 400 && reply.body.contains("output limit was reached");
}

}  // namespace

void name_served_model(ChatOptions& options, std::string_view preset) {
  const KnownModel* known = find_served_model(options.model.empty() ? preset : options.model);
  if (known != nullptr)
    (options.model.empty() ? options.model : options.fallback_model) = known->source;
}

std::expected<Json, ChatFailure> ChatClient::try_out() {
  std::optional<ChatFailure> first_failure;
  for (const std::string& model : {std::string(options_.model), options_.fallback_model}) {
    if (first_failure && model.empty()) break;
    options_.model = model;
    // Servers word their refusals as they like, so each form is tried, the commonest first.
    for (const auto& [temperature, completion_tokens] :
         {std::pair(true, false), {false, false}, {true, true}, {false, true}}) {
      sends_temperature_ = temperature;
      limits_completion_tokens_ = completion_tokens;
      auto trial = post(body_of({.text = "Say OK."}, 1), kTrialPatience * options_.timeout_seconds);
      if (trial) return trial;
      if (!first_failure) first_failure = trial.error();
      if (!trial.error().refused) break;
    }
  }
  return std::unexpected(first_failure.value_or(ChatFailure()));
}

ChatClient::ChatClient(ChatOptions options, const ResultCache& cache)
    : options_(std::move(options)),
      cache_(&cache),
      budget_(options_.budget, options_.flag + "-budget"),
      key_(environment_value(kChatKeyVariable)) {
  options_.url = endpoint_of(options_.url);
  const std::string asked_for = options_.model;
  const auto trial = try_out();
  if (!trial) {
    const std::string address = without_credentials(options_.url.substr(0, options_.url.find('?')));
    throw Error(
        formatted("{} does not answer as {}: {}", address, excerpt(asked_for), trial.error().cause),
        formatted("Start a server with `./run vlm`, or check {0}-url, {0}-model and {1}",
                  options_.flag, kChatKeyVariable));
  }
  if (limits_completion_tokens_ || !sends_temperature_)
    options_.max_tokens = options_.max_reasoning_tokens.value_or(options_.max_tokens);
  served_model_ = (*trial)["model"];
  if (served_model_.empty()) served_model_ = options_.model;
  if (!folded(served_model_).contains(folded(options_.model))) {
    throw Error(formatted("the server answers as {:?}, not as {}", served_model_.substr(0, 200),
                          excerpt(options_.model)),
                "Serve the one that you want, or give the server's name for it as " +
                    options_.flag + "-model");
  }
}

Json ChatClient::body_of(const ChatRequest& request, int max_tokens) const {
  Json content = Json::array();
  for (const std::string& image : request.images) {
    content.push_back({{"type", "image_url"}, {"image_url", {{"url", image}}}});
  }
  content.push_back({{"type", "text"}, {"text", request.text}});
  Json body{{"model", options_.model},
            {"messages", Json::array({{{"role", "user"}, {"content", content}}})},
            {"temperature", 0},
            {limits_completion_tokens_ ? "max_completion_tokens" : "max_tokens", max_tokens},
            {"stream", false}};
  if (!sends_temperature_) body.erase("temperature");
  if (!request.schema.is_null()) {
    body["response_format"] = {
        {"type", "json_schema"},
        {"json_schema", {{"name", "answer"}, {"strict", true}, {"schema", request.schema}}}};
  }
  return body;
}

std::expected<Json, ChatFailure> ChatClient::post(const Json& body, double timeout_seconds) const {
  const auto start = std::chrono::steady_clock::now();
  const int attempts = failures_in_a_row_ >= kFailuresOfADeadServer ? 1 : options_.attempts;
  for (int attempt = 1;; ++attempt) {
    const HttpReply reply = post_json(options_.url, json_text(body), key_, timeout_seconds);
    if (auto completion = reply.status == 200 ? read_completion(reply.body, key_) : std::nullopt) {
      failures_in_a_row_ = 0;
      return std::move(*completion);
    }
    if (ran_out_of_tokens(reply)) return Json{{"model", ""}, {"text", ""}, {"whole", false}};
    const bool passing =
        reply.status <= 200 || reply.status == 408 || reply.status == 429 || reply.status >= 500;
    const double wait = reply.retry_after.value_or(0.25 * (1U << attempt));
    // A server that says when to come back is not dead.
    if (!passing || wait > kLongestWait ||
        attempt >= (reply.retry_after ? options_.attempts : attempts)) {
      if (passing) ++failures_in_a_row_;
      return std::unexpected(
          ChatFailure{complaint_of(reply, key_), reply.status == 400 || reply.status == 422,
                      Seconds(std::chrono::steady_clock::now() - start).count()});
    }
    std::this_thread::sleep_for(Seconds(wait));
  }
}

std::expected<ChatAnswer, ChatFailure> ChatClient::ask(const ChatRequest& request) const {
  const Json body = body_of(request, options_.max_tokens);
  const auto tokens_of = [&](const Json& completion) {
    const auto counted = completion.find("tokens");
    return counted != completion.end()
               ? Tokens{counted->at("prompt"), counted->at("answer")}
               : estimated_tokens(request, completion["text"].get<std::string>());
  };
  const auto ask_the_server = [&] {
    std::expected<Json, ChatFailure> completion;
    budget_.spend(request, options_.max_tokens, [&] {
      completion = post(body, options_.timeout_seconds);
      if (!completion) throw Unanswered(completion.error());
      return tokens_of(*completion);
    });
    return *std::move(completion);
  };
  try {
    const auto [answer, seconds] =
        cache_->get(fingerprint_of({served_model_, json_text(body)}), ask_the_server);
    return ChatAnswer{answer["text"], answer["whole"], seconds, tokens_of(answer)};
  } catch (const Unanswered& unanswered) {
    return std::unexpected(unanswered.failure);
  }
}

}  // namespace rulenav
