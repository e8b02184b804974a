// The executive's timers. An image that has none does not link this file.

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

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

#ifndef __ARM_ARCH_7M__
Executive::~Executive() {
  for (Timer* timer = timers_; timer != nullptr; timer = timer->next_) timer->executive_ = nullptr;
}
#endif

void Executive::handle_interrupt() {
  handle_nic_interrupt();
  while (timers_ != nullptr && timers_->due_ <= port().now()) handle_alarm();
  check_deadlines();
}

// This expires one timer. If another is due, the alarm interrupts again at once.
void Executive::handle_alarm() {
  Timer* const timer = timers_;
  if (timer == nullptr || timer->due_ > port().now()) return update_alarm();
  const Cycles due = timer->due_;
  reschedule(*timer, timer->period != 0 ? due + timer->period : hal::never);
  if (timer->on_expiry_ != nullptr) return timer->on_expiry_(*timer);
  // If no task waits, its last job has not ended, and it may be starved.
  if (timer->waiters_ == nullptr) check_deadlines();
  timer->signal(*this, due);
}

void Executive::reschedule(Timer& timer, Cycles due) {
  if (timer.executive_ != nullptr) {
    Timer** link = &timers_;
    while (*link != &timer) link = &(*link)->next_;
    *link = timer.next_;
  }
  timer.executive_ = due != hal::never ? this : nullptr;
  if (due != hal::never) insert(&timers_, timer, due);
  Port::link_alarm_handler();
  update_alarm();
}

}  // namespace lightloom::rt
