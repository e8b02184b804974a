#include "lightloom/platforms/explore/progress_line.hpp"

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lightloom/platforms/explore/background_thread.hpp"
#include "lightloom/platforms/scenario/status_line.hpp"

namespace lightloom::explore {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::seconds silence_before_progress{2};
constexpr std::chrono::milliseconds redraw_interval{200};

std::string as_clock(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::min(seconds, 1e15));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

bool has_terminal() {
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

/// A line that wrapped could not be erased.
std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// A job in the background must not write over the shell's prompt.
bool is_in_foreground() {
  const pid_t group = tcgetpgrp(STDERR_FILENO);
  return group < 0 || group == getpgrp();
}

}  // namespace

class ProgressLine::Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { make_way(); }

  static bool is_taken() { return dynamic_cast<const Interposer*>(std::cerr.rdbuf()) != nullptr; }

 private:
  /// Sits in front of a stream's buffer, and erases the line before each write.
  class Interposer final : public std::streambuf {
   public:
    Interposer(Terminal& terminal, std::ostream& stream)
        : terminal_(terminal), stream_(stream), original_(stream.rdbuf(this)) {}
    Interposer(const Interposer&) = delete;
    Interposer& operator=(const Interposer&) = delete;
    ~Interposer() override { stream_.rdbuf(original_); }

   private:
    std::streamsize xsputn(const char* text, std::streamsize count) override {
      make_way();
      return original_->sputn(text, count);
    }
    int_type overflow(int_type letter) override {
      make_way();
      return letter == traits_type::eof() ? 0 : original_->sputc(traits_type::to_char_type(letter));
    }
    int sync() override { return original_->pubsync(); }

    void make_way() {
      terminal_.make_way();
      if (is_piped_) scenario::status_line::disable();
    }

    Terminal& terminal_;
    std::ostream& stream_;
    std::streambuf* original_;
    /// What reads the pipe may write to the terminal at any time.
    bool is_piped_ = &stream_ == &std::cout && isatty(STDOUT_FILENO) == 0;
  };

  void make_way() {
    // In a forked child the mutex may be locked for good.
    if (getpid() != owner_) return scenario::status_line::erase();
    const std::scoped_lock lock(mutex_);
    last_output_ = SteadyClock::now();
    scenario::status_line::erase();
  }

  void redraw() {
    const std::scoped_lock lock(mutex_);
    const SteadyClock::time_point now = SteadyClock::now();
    if (now - last_output_ < silence_before_progress || !is_in_foreground()) return;
    scenario::status_line::show(
        progress_text(scenario::Phase::current(), start_, now, terminal_columns() - 1));
  }

  pid_t owner_ = getpid();
  SteadyClock::time_point start_ = SteadyClock::now();
  std::mutex mutex_;
  SteadyClock::time_point last_output_ = start_;
  Interposer output_{*this, std::cout};
  Interposer errors_{*this, std::cerr};
  BackgroundThread thread_{[this](BackgroundThread& self) {
    while (self.sleep_for(redraw_interval)) redraw();
  }};
};

ProgressLine::ProgressLine() {
  if (has_terminal() && !Terminal::is_taken()) terminal_ = std::make_unique<Terminal>();
}

ProgressLine::~ProgressLine() = default;

std::string progress_text(scenario::PhaseState phase, SteadyClock::time_point start,
                          SteadyClock::time_point now, std::size_t columns) {
  const std::optional<double> seconds = phase.seconds_left(now);
  const std::string left =
      seconds ? fmt::format("about {} left", as_clock(std::ceil(*seconds))) : "time left unknown";
  std::string text = fmt::format("{}, {} elapsed, {}", phase.describe(),
                                 as_clock(std::chrono::duration<double>(now - start).count()), left);
  if (text.size() <= columns) return text;
  phase.simulated.reset();
  return fmt::format("{}, {}", phase.describe(), left).substr(0, columns);
}

}  // namespace lightloom::explore
