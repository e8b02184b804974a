#include "lightloom/kernels/rt/event.hpp"

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

void Event::signal(Executive& executive, Cycles when) {
  if (pending_++ == 0) oldest_signal_ = when;
  executive.wake(this);
}

bool Event::start_job(Task& task) {
  task.executive().end_job(task);
  if (pending_ == 0) return false;
  --pending_;
  task.executive().begin_job(task, oldest_signal_);
  oldest_signal_ += period;
  return true;
}

bool Timer::arm(Executive& executive, Cycles when, Cycles repeat) {
  period = repeat;
  executive.reschedule(*this, when);
  return true;
}

}  // namespace lightloom::rt
