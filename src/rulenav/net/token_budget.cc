#include "rulenav/net/token_budget.h"

#include <cmath>

namespace rulenav {

Tokens estimated_tokens(const ChatRequest& request, std::string_view answer) {
  constexpr std::size_t kBytesAToken = 3;
  constexpr std::size_t kTokensAPicture = 1'300;
  return {1 + request.text.size() / kBytesAToken + kTokensAPicture * request.images.size(),
          answer.size() / kBytesAToken};
}

ChatAnswer TokenBudget::spend(const ChatRequest& request, std::size_t longest_answer,
                              const std::function<ChatAnswer()>& ask) {
  constexpr double kMargin = 1.1;
  if (!limit_) return ask();
  const auto estimate = static_cast<double>(estimated_tokens(request, "").prompt);
  std::unique_lock lock(mutex_);
  std::size_t most = 0;
  const auto fits = [&] {
    most = longest_answer + std::lround(kMargin * dearest_.value_or(1) * estimate);
    return spent_ + reserved_ + most <= *limit_;
  };
  settled_.wait(lock, [&] { return reserved_ == 0 || (dearest_ && fits()); });
  if (!fits()) {
    throw Error(formatted("{} tokens are spent, and the next request may not fit the budget of {}",
                          spent_, *limit_),
                formatted("Raise {}, and run this again to resume", flag_));
  }
  reserved_ += most;
  lock.unlock();

  const auto release = [&] {
    lock.lock();
    reserved_ -= most;
    settled_.notify_all();
  };
  try {
    ChatAnswer answer = ask();
    release();
    spent_ += answer.tokens.total();
    dearest_ = std::max(dearest_.value_or(0), static_cast<double>(answer.tokens.prompt) / estimate);
    return answer;
  } catch (...) {
    release();
    throw;
  }
}

void TokenBudget::count(std::size_t tokens) {
  const std::scoped_lock lock(mutex_);
  spent_ += tokens;
}

}  // namespace rulenav
