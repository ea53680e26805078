#include "rulenav/app/progress_bar.h"

#include <unistd.h>
#include <chrono>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <memory>
#include <mutex>
#include "rulenav/core/text.h"

namespace rulenav::app {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void (*progress_check)() = nullptr;

class Display {
 public:
  explicit Display(std::string label) : label_(std::move(label)) {}
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display() {
    if (bar_) std::cerr << "\r\033[K";
  }

  void update(std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    if (Clock::now() - shown_ < (terminal_ ? 100ms : 2s) || done >= total) return;
    shown_ = Clock::now();
    if (!terminal_) {
      std::cerr << formatted("{}: {} of {}\n", label_, done, total);
      return;
    }
    namespace option = indicators::option;
    if (!bar_) {
      bar_.emplace(option::BarWidth{24}, option::PrefixText{label_ + ' '},
                   option::ShowPercentage{true}, option::ShowRemainingTime{true},
                   option::Stream{std::cerr});
    }
    bar_->set_progress(100 * done / total);
  }

 private:
  std::string label_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::mutex mutex_;
  Clock::time_point shown_ = Clock::now();
  std::optional<indicators::ProgressBar> bar_;
};

}  // namespace

Progress show_progress(std::string label) {
  return
      [display = std::make_shared<Display>(std::move(label))](std::size_t done, std::size_t total) {
        if (progress_check != nullptr) progress_check();
        display->update(done, total);
      };
}

void check_on_progress(void (*check)()) { progress_check = check; }

}  // namespace rulenav::app
