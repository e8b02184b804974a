#pragma once

#include <chrono>
#include <cstddef>

namespace lightloom::explore {

/// Shows progress on standard error, if that is a terminal. The destructor erases the line.
class ProgressBar {
 public:
  ProgressBar(std::size_t done, std::size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t done_at_start_;
  std::size_t total_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_redraw_ = start_;
};

}  // namespace lightloom::explore
