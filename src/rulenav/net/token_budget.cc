#include "rulenav/net/token_budget.h"

#include <cmath>

namespace rulenav {

Tokens estimated_tokens(const ChatRequest& request, std::string_view answer) {
  constexpr std::size_t kBytesAToken = 3;
  constexpr std::size_t kTokensAPicture = 1'300;
  return {1 + request.text.size() / kBytesAToken + kTokensAPicture * request.images.size(),
          answer.size() / kBytesAToken};
}

void TokenBudget::spend(const ChatRequest& request, std::size_t longest_answer,
                        const std::function<Tokens()>& ask) {
  constexpr double kMargin = 1.1;
  if (!limit_) {
    ask();
    return;
  }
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
                formatted("Run this again to resume. {} is what each command may spend", flag_));
  }
  reserved_ += most;
  lock.unlock();

  const auto release = [&] {
    lock.lock();
    reserved_ -= most;
    settled_.notify_all();
  };
  try {
    const Tokens paid = ask();
    release();
    spent_ += paid.total();
    dearest_ = std::max(dearest_.value_or(0), static_cast<double>(paid.prompt) / estimate);
  } catch (...) {
    release();
    throw;
  }
}

}  // namespace rulenav
