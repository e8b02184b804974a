#include "lightloom/kernels/rt/event.hpp"

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

void Event::signal(Executive& executive, Cycles when) {
  if (Task* const task = waiters_) {
    waiters_ = task->next_in_queue_;
    task->released_at_ = when;
    task->state_ = Task::State::ready;
    Executive::enqueue(&executive.ready_, *task, task->rank_);
    // This is the test that `wake` makes, and it also covers the hooks.
    if (!executive.is_watched(this)) [[likely]]
      return;
    if (executive.hooks_ != nullptr) executive.hooks_->released(*task);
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

}  // namespace lightloom::rt
