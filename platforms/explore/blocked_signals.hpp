#pragma once

#include <chrono>
#include <csignal>

namespace lightloom::explore {

/// Unwinds a sweep that was told to stop. Whoever catches it should raise the signal again.
struct Interrupted {
  int signal = 0;
};

/// While one lives, Ctrl-C, SIGTERM and SIGHUP take effect only in `wait`, and so never in the middle of a
/// write.
class BlockedSignals {
 public:
  BlockedSignals();
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { release(); }

  /// Returns early when a child process ends. Throws Interrupted.
  void wait(std::chrono::milliseconds longest) const;
  void release() const;

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace lightloom::explore
