#include "lightloom/platforms/explore/blocked_signals.hpp"

#include <ctime>

namespace lightloom::explore {

BlockedSignals::BlockedSignals() {
  // If it came ignored, the system would discard the children's exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&held_);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, number);  // As under nohup.
  }
  sigprocmask(SIG_BLOCK, &held_, &before_);
}

void BlockedSignals::wait(std::chrono::milliseconds longest) const {
  const timespec span{longest.count() / 1000, longest.count() % 1000 * 1'000'000};
  const int number = sigtimedwait(&held_, nullptr, &span);
  if (number > 0 && number != SIGCHLD) throw Interrupted{number};
}

void BlockedSignals::release() const { sigprocmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace lightloom::explore
