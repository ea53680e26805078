#pragma once

#include <atomic>
#include <expected>

#include "rulenav/models/result_cache.h"

namespace rulenav {

inline constexpr const char* kChatKeyVariable = "RULENAV_VLM_KEY";

struct ChatOptions {
  std::string url;  ///< Of the server, or up to and including its /v1.
  std::string model;
  double timeout_seconds = 120;
  int attempts = 3;
  int max_tokens = 512;
  std::string flag = "--vlm";  ///< What its options begin with, for messages.
};

struct ChatRequest {
  std::vector<std::string> images;  ///< `data:` addresses. They come before the text.
  std::string text;
  Json schema;  ///< Of the answer, if any. Some servers ignore it.
};

struct ChatAnswer {
  std::string text;
  bool whole = false;  ///< Whether the model came to its own end.
  double seconds = 0;
};

struct ChatFailure {
  std::string cause;
  bool refused = false;  ///< The request itself was at fault, so another might do.
  double seconds = 0;
};

/// A model behind the OpenAI-compatible chat API. Safe to share between threads.
class ChatClient {
 public:
  /// Refuses a server that does not answer a trial question. The cache must outlive the client.
  ChatClient(ChatOptions options, const ResultCache& cache);

  /// Time-outs, broken replies, 429 and 5xx are retried. Answers are cached; failures are not.
  std::expected<ChatAnswer, ChatFailure> ask(const ChatRequest& request) const;

  /// As the server names it, which is not always the one that was asked for.
  const std::string& model() const { return served_model_; }

 private:
  Json body_of(const ChatRequest& request, int max_tokens) const;
  /// Gives "model", "text" and "whole".
  std::expected<Json, ChatFailure> post(const Json& body, double timeout_seconds) const;

  ChatOptions options_;
  const ResultCache* cache_;
  std::string key_;
  std::string served_model_;
  mutable std::atomic<int> failures_in_a_row_ = 0;
};

}  // namespace rulenav
