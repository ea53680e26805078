#pragma once

#include <expected>

#include "rulenav/core/json.h"

namespace rulenav {

struct ChatRequest {
  std::vector<std::string> images;  ///< `data:` addresses. They come before the text.
  std::string text;
  Json schema;  ///< Of the answer, if any. Some servers ignore it.
};

/// As the server counts them. They are estimated for one that does not say.
struct Tokens {
  std::size_t prompt = 0;
  std::size_t answer = 0;

  std::size_t total() const { return prompt + answer; }
  Tokens& operator+=(const Tokens& more) {
    return *this = {prompt + more.prompt, answer + more.answer};
  }
};

inline Json to_json(const Tokens& tokens) {
  return {{"prompt", tokens.prompt}, {"answer", tokens.answer}};
}
/// Of a stored object with "tokens". None if it lacks them.
Tokens tokens_in(const JsonValue& record);

struct ChatAnswer {
  std::string text;
  bool whole = false;  ///< Whether the model came to its own end.
  double seconds = 0;
  Tokens tokens;
};

struct ChatFailure {
  std::string cause;
  bool refused = false;  ///< The request itself was at fault, so another might do.
  double seconds = 0;
};

/// A language model, wherever it runs. Safe to share between threads.
class ChatModel {
 public:
  virtual ~ChatModel() = default;
  virtual std::expected<ChatAnswer, ChatFailure> ask(const ChatRequest& request) const = 0;
};

/// What a reply says after its thoughts, and within a code fence if it has one. Some models leave
/// out the opening <think>. Empty if the thoughts never end.
std::string_view answer_in(std::string_view reply);

}  // namespace rulenav
