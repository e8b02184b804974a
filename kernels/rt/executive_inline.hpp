#pragma once

// The paths from an interrupt to a task, and from the end of a job to the next task. Each cycle counts here,
// so they are inlined into their callers.

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

[[gnu::always_inline]] inline void Executive::enqueue(Task** queue, Task& task, unsigned min_rank_ahead) {
  Task* next = *queue;
  while (next != nullptr && next->rank_ >= min_rank_ahead) [[unlikely]] {
    queue = &next->next_in_queue_;
    next = *queue;
  }
  task.next_in_queue_ = next;
  *queue = &task;
}

[[gnu::always_inline]] inline bool Executive::waiter_preempts(const Event& event) const {
  return event.waiters_ != nullptr && !is_watched(&event) &&
         (ready_ == nullptr || ready_->rank_ < event.waiters_->rank_);
}

[[gnu::always_inline]] inline void* Executive::run_waiter(Event& event, Cycles when) {
  Task* const task = event.waiters_;
  task->released_at_ = when;
  task->state_ = Task::State::ready;
  event.waiters_ = task->next_in_queue_;
  task->next_in_queue_ = ready_;
  ready_ = executing_ = current_ = task;
  port().task_switched(task->name_);
  return task->frame_.address();
}

[[gnu::always_inline]] inline void* Executive::preempt_for_nic() {
  const std::uint32_t pending =
      port().read(hal::Register::irq_pending) & port().read(hal::Register::irq_enable);
  const auto irq = static_cast<std::uint32_t>(31 - std::countl_zero(pending | 1U));
  Event* event = &irq_events_[irq];
  asm("" : "+r"(event));  // Otherwise the compiler computes this address three times.
  if (pending != 1U << irq || !waiter_preempts(*event)) [[unlikely]]
    return nullptr;
  port().write(hal::Register::irq_pending, pending);
  return run_waiter(*event, port().now());
}

[[gnu::always_inline]] inline void Executive::insert(Timer** link, Timer& timer, Cycles due) {
  while (*link != nullptr && (*link)->due_ <= due) [[unlikely]]
    link = &(*link)->next_;
  timer.due_ = due;
  timer.next_ = *link;
  *link = &timer;
}

[[gnu::always_inline]] inline void Executive::update_alarm() {
  port().set_alarm(timers_ != nullptr ? timers_->due_ : hal::never);
}

/// Moves the first timer to its next expiry, if it has one.
[[gnu::always_inline]] inline void Executive::advance(Timer& timer) {
  Timer* const next = timer.next_;
  const Cycles due = timer.due_ + timer.period;
  if (timer.period == 0) [[unlikely]] {
    timer.executive_ = nullptr;
  } else if (next == nullptr || due < next->due_) [[likely]] {
    timer.due_ = due;
    port().set_alarm(due);
    return;
  } else {
    insert(&next->next_, timer, due);
  }
  timers_ = next;
  update_alarm();
}

[[gnu::always_inline]] inline void* Executive::preempt_for_alarm() {
  Timer* const timer = timers_;
  const bool is_due = Port::alarm_is_exact || (timer != nullptr && timer->due_ <= port().now());
  if (!is_due || !waiter_preempts(*timer)) [[unlikely]]
    return nullptr;
  void* const frame = run_waiter(*timer, timer->due_);
  advance(*timer);
  return frame;
}

[[gnu::always_inline]] inline void* Executive::preempt_for_user(std::uint32_t line) {
  Event* const event = lines_[line - hal::first_user_line].event;
  if (event == nullptr || !waiter_preempts(*event)) [[unlikely]]
    return nullptr;
  return run_waiter(*event, port().now());
}

[[gnu::always_inline]] inline void Executive::record_response(Task& task) {
  const Cycles released_at = task.released_at_;
  // No release time but `never` has its top bit set, and that bit is the cheapest to test.
  if (static_cast<std::int64_t>(released_at) < 0) [[unlikely]]
    return;
  const Cycles response = port().now() - released_at;
  task.released_at_ = hal::never;
  if (response > task.worst_response_) [[unlikely]]
    task.worst_response_ = response;
  if (response > task.deadline_ || task.job_is_late_ || hooks_ != nullptr) [[unlikely]]
    report_job(task, response);
}

/// Returns false if a timeout has ended the wait instead.
[[gnu::always_inline]] inline bool Executive::block(Task& task, const char* what) {
  if (task.timeout_ != nullptr && timeout_check_(*task.timeout_)) [[unlikely]]
    return false;
  if (ready_ == &task) [[likely]] {
    ready_ = task.next_in_queue_;
  } else {
    dequeue(&ready_, task);
  }
  task.state_ = Task::State::blocked;
  task.waits_for_ = what;
  return true;
}

[[gnu::always_inline]] inline void Executive::switch_to(Task* task) {
  if (task == current_) return;
  current_ = task;
  port().task_switched(task != nullptr ? task->name_ : nullptr);
  if (hooks_ != nullptr) [[unlikely]]
    hooks_->switched_to(task);
}

[[gnu::always_inline]] inline void Executive::dispatch_or_idle() {
  if (ready_ != nullptr || hooks_ != nullptr) [[unlikely]]
    return dispatch_above(nullptr);
  executing_ = current_ = nullptr;
  port().task_switched(nullptr);
}

}  // namespace lightloom::rt
