#include "lightloom/platforms/explore/blocked_signals.hpp"

#include <ctime>

namespace lightloom::explore {

BlockedSignals::BlockedSignals() {
  // If SIGCHLD were inherited as ignored, the kernel would discard the children's exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&blocked_);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&blocked_, number);  // nohup ignores SIGHUP.
  }
  sigprocmask(SIG_BLOCK, &blocked_, &previous_mask_);
}

void BlockedSignals::wait(std::chrono::milliseconds timeout) const {
  const timespec span{timeout.count() / 1000, timeout.count() % 1000 * 1'000'000};
  const int number = sigtimedwait(&blocked_, nullptr, &span);
  if (number > 0 && number != SIGCHLD) throw Interrupted{number};
}

void BlockedSignals::release() const { sigprocmask(SIG_SETMASK, &previous_mask_, nullptr); }

}  // namespace lightloom::explore
