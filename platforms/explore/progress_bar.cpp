#include "lightloom/platforms/explore/progress_bar.hpp"

#include <algorithm>
#include <iostream>
#include <string>

#include <fmt/core.h>
#include <unistd.h>

namespace lightloom::explore {
namespace {

constexpr std::string_view erase_line = "\r\033[K";
constexpr std::size_t bar_width = 30;

std::string as_clock(double seconds) {
  const auto whole = static_cast<std::size_t>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressBar::ProgressBar(std::size_t done, std::size_t total)
    : done_at_start_(done), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {
  show(done);
}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::cerr << erase_line;
}

void ProgressBar::show(std::size_t done) {
  const Clock::time_point now = Clock::now();
  if (!on_terminal_ || now < next_redraw_) return;
  next_redraw_ = now + std::chrono::milliseconds(100);
  done = std::min(done, total_);
  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string line =
      fmt::format("{}[{:<{}}] {}/{} runs in {}", erase_line, std::string(bar_width * done / total_, '#'),
                  bar_width, done, total_, as_clock(seconds));
  if (done > done_at_start_) {
    const double each = seconds / static_cast<double>(done - done_at_start_);
    line += fmt::format(", {} left", as_clock(each * static_cast<double>(total_ - done)));
  }
  std::cerr << line;
}

}  // namespace lightloom::explore
