#pragma once

#include <chrono>
#include <csignal>

namespace lightloom::explore {

/// Thrown to unwind a sweep that a signal has stopped. The catcher should raise the signal again.
struct Interrupted {
  int signal = 0;
};

/// Blocks SIGINT, SIGTERM and SIGHUP for its lifetime. They take effect only in `wait`, and so never
/// interrupt a write.
class BlockedSignals {
 public:
  BlockedSignals();
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { release(); }

  /// Returns early when a child process ends. Throws Interrupted.
  void wait(std::chrono::milliseconds timeout) const;
  void release() const;

 private:
  sigset_t blocked_{};
  sigset_t previous_mask_{};
};

}  // namespace lightloom::explore
