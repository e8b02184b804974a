#include "lightloom/kernels/rt/event.hpp"

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

void Event::signal(Executive& executive, Cycles when) {
  if (Task* const task = waiters_) {
    waiters_ = task->next_in_queue_;
    executive.make_ready(*task);
    executive.begin_job(*task, when);
  } else if (pending_++ == 0) {
    oldest_signal_ = when;
  }
  executive.wake(this);
}

bool Event::start_job_or_wait(Task& task, const char* what) {
  Executive& executive = task.executive();
  task.port().mask_interrupts();
  executive.record_response(task);
  if (pending_ == 0) [[likely]] {
    if (executive.block(task, what)) {
      task.queue_ = &waiters_;
      Executive::enqueue(&waiters_, task, task.rank_);
    }
    return false;
  }
  --pending_;
  executive.begin_job(task, oldest_signal_);
  oldest_signal_ += period;
  return task.keeps_processor();
}

void Timer::arm(Executive& executive, Cycles when, Cycles repeat) {
  period = repeat;
  executive.reschedule(*this, when);
}

void Timer::disarm() {
  Executive* const executive = executive_;
  if (executive == nullptr) return;
  executive->port().mask_interrupts();
  executive->reschedule(*this, hal::never);
  executive->port().unmask_interrupts();
}

}  // namespace lightloom::rt
