#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

hal::Port& Task::port() const { return executive_.port(); }
hal::Memory Task::memory() const { return executive_.memory(); }
const hal::CostTable& Task::costs() const { return executive_.costs(); }

void Executive::start(Task& task, Routine body) {
  Task** link = &tasks_;
  while (*link != nullptr && (*link)->priority_ >= task.priority_) link = &(*link)->next_;
  task.next_ = *link;
  *link = &task;
  task.frame_ = body.release();
  if (task.frame_) task.state_ = Task::State::ready;
}

void Executive::handle_interrupt() {
  const Cycles now = port_.now();
  const std::uint32_t pending =
      port_.read(hal::Register::irq_pending) & port_.read(hal::Register::irq_enable);
  port_.write(hal::Register::irq_pending, pending);
  for (std::uint32_t irq = 0; irq < hal::irq_count; ++irq) {
    if ((pending >> irq & 1U) != 0) irq_events_[irq].signal(*this, now);
  }
  while (timers_ != nullptr && timers_->due_ <= now) {
    Timer& timer = *timers_;
    const Cycles due = timer.due_;
    reschedule(timer, timer.period == 0 ? hal::never : due + timer.period);
    timer.signal(*this, due);
  }
  // A starved job never ends, so its missed deadline must be detected here.
  for (Task* task = tasks_; task != nullptr; task = task->next_) check_deadline(*task, now);
}

void Executive::dispatch() {
  Task* const interrupted = executing_;
  for (Task* task = highest_priority(); task != nullptr; task = highest_priority()) {
    if (interrupted != nullptr && task->effective_priority() <= interrupted->effective_priority()) break;
    switch_to(task);
    step(*task);
  }
  switch_to(interrupted);
}

Task* Executive::choose() {
  switch_to(highest_priority());
  return current_;
}

void Executive::step(Task& task) {
  if (task.request_ != nullptr) {
    attempt(task);
  } else if (!task.frame_) {
    end_job(task);
    task.state_ = Task::State::finished;
  } else {
    Task* const outer = executing_;
    executing_ = &task;
    port_.unmask_interrupts();
    task.frame_.resume();
    port_.mask_interrupts();
    executing_ = outer;
  }
}

void Executive::wake(const void* source) {
  for (Task* task = tasks_; task != nullptr; task = task->next_) {
    if (task->state_ == Task::State::blocked && task->request_->source == source) attempt(*task);
  }
}

void Executive::begin_job(Task& task, Cycles released_at) {
  task.released_at_ = released_at;
  task.job_is_late_ = false;
  if (hooks_ != nullptr) hooks_->released(task);
}

void Executive::end_job(Task& task) {
  if (task.released_at_ == hal::never) return;
  const Cycles now = port_.now();
  const Cycles response = now - task.released_at_;
  if (response > task.worst_response_) task.worst_response_ = response;
  check_deadline(task, now);
  task.released_at_ = hal::never;
  if (hooks_ != nullptr) hooks_->completed(task, response);
}

void Executive::reschedule(Timer& timer, Cycles due) {
  Timer** link = &timers_;
  while (*link != nullptr && *link != &timer) link = &(*link)->next_;
  if (*link != nullptr) *link = timer.next_;

  timer.due_ = due;
  if (due != hal::never) {
    link = &timers_;
    while (*link != nullptr && (*link)->due_ <= due) link = &(*link)->next_;
    timer.next_ = *link;
    *link = &timer;
  }
  port_.set_alarm(timers_ != nullptr ? timers_->due_ : hal::never);
}

Task* Executive::highest_priority() const {
  Task* best = current_ != nullptr && current_->state_ == Task::State::ready ? current_ : nullptr;
  for (Task* task = tasks_; task != nullptr; task = task->next_) {
    if (task->state_ == Task::State::ready &&
        (best == nullptr || task->effective_priority() > best->effective_priority()))
      best = task;
  }
  return best;
}

void Executive::switch_to(Task* task) {
  if (task == current_) return;
  current_ = task;
  if (hooks_ != nullptr) hooks_->switched_to(task);
}

void Executive::attempt(Task& task) {
  // The task is marked ready first, so that a `wake` inside the attempt does not retry it recursively.
  task.state_ = Task::State::ready;
  if (task.request_->attempt()) {
    task.request_ = nullptr;
  } else {
    task.state_ = Task::State::blocked;
  }
}

void Executive::check_deadline(Task& task, Cycles now) {
  if (task.released_at_ == hal::never || task.job_is_late_ || now - task.released_at_ <= task.deadline_)
    return;
  task.job_is_late_ = true;
  ++task.missed_deadlines_;
  if (hooks_ != nullptr) hooks_->missed_deadline(task);
}

}  // namespace lightloom::rt
