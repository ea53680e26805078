#pragma once

#include <condition_variable>
#include <functional>

#include "rulenav/net/chat_model.h"

namespace rulenav {

/// Before a server has counted them.
Tokens estimated_tokens(const ChatRequest& request, std::string_view answer);

/// Keeps requests that run side by side within one sum of tokens. Safe to share between threads.
class TokenBudget {
 public:
  /// `flag` is the option that sets the limit, for messages.
  TokenBudget(std::optional<std::size_t> limit, std::string flag)
      : limit_(limit), flag_(std::move(flag)) {}

  /// Calls `ask`, which returns what it cost, once the dearest answer to the request fits beside
  /// those under way. Throws if it never can. Only a server knows what a picture costs, so the
  /// first request goes alone.
  void spend(const ChatRequest& request, std::size_t longest_answer,
             const std::function<Tokens()>& ask);

 private:
  std::optional<std::size_t> limit_;
  std::string flag_;
  std::mutex mutex_;
  std::condition_variable settled_;
  std::size_t spent_ = 0;
  std::size_t reserved_ = 0;
  std::optional<double> dearest_;  ///< The highest ratio of a prompt's count to its estimate.
};

}  // namespace rulenav
