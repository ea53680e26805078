#pragma once

#include <atomic>

#include "rulenav/net/chat_model.h"
#include "rulenav/net/result_cache.h"
#include "rulenav/net/token_budget.h"

namespace rulenav {

inline constexpr const char* kChatKeyVariable = "RULENAV_VLM_KEY";

struct ChatOptions {
  std::string url;  ///< Of the server, or up to and including its /v1.
  std::string model;
  double timeout_seconds = 120;
  int attempts = 3;
  int max_tokens = 512;
  std::string flag = "--vlm";  ///< What its options begin with, for messages.
  /// What to ask for if the server does not know `model`: the hub's id of a short name.
  std::string fallback_model;
  /// In place of `max_tokens`, for a server that counts a model's hidden reasoning too.
  std::optional<int> max_reasoning_tokens;
  /// The tokens of all its prompts and answers. Those from the cache are free.
  std::optional<std::size_t> budget;
};

inline constexpr int kDefaultReasoningTokens = 4096;

/// With no model named, takes the hub's id of `preset`. A short name such as qwen3-vl may be the
/// server's own, so it is tried before its id.
void name_served_model(ChatOptions& options, std::string_view preset);

/// A model behind the OpenAI-compatible chat API. Safe to share between threads.
class ChatClient : public ChatModel {
 public:
  /// Refuses a server that does not answer a trial question. The cache must outlive the client.
  ChatClient(ChatOptions options, const ResultCache& cache);

  /// Time-outs, broken replies, 429 and 5xx are retried. Answers are cached; failures are not.
  /// It throws rather than exceed the budget.
  std::expected<ChatAnswer, ChatFailure> ask(const ChatRequest& request) const override;

  /// As the server names it, which is not always the one that was asked for.
  const std::string& model() const { return served_model_; }
  int max_tokens() const { return options_.max_tokens; }

 private:
  /// Finds the name and the parameters that the server accepts.
  std::expected<Json, ChatFailure> try_out();
  Json body_of(const ChatRequest& request, int max_tokens) const;
  /// Gives "model", "text", "whole" and any "tokens".
  std::expected<Json, ChatFailure> post(const Json& body, double timeout_seconds) const;

  ChatOptions options_;
  const ResultCache* cache_;
  mutable TokenBudget budget_;
  std::string key_;
  std::string served_model_;
  /// Reasoning models refuse a temperature, and some know the limit only by its newer name.
  bool sends_temperature_ = true;
  bool limits_completion_tokens_ = false;
  mutable std::atomic<int> failures_in_a_row_ = 0;
};

}  // namespace rulenav
