#include "lightloom/kernels/rt/timeout.hpp"

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

void Timeout::begin(std::coroutine_handle<> frame) {
  task_.charge(task_.costs().timeout);
  frame_ = frame;
  expired_ = limit_ == 0;
  on_expiry_ = expire;
  task_.port().mask_interrupts();
  outer_ = std::exchange(task_.timeout_, this);
  task_.executive().timeout_check_ = [](Timeout& timeout) { return timeout.interrupts_wait(); };
  if (!expired_) arm(task_.executive(), hal::after(task_.port().now(), limit_), 0);
  task_.port().unmask_interrupts();
}

bool Timeout::end() {
  if (std::exchange(frame_, {})) {
    disarm();
    // An outer timeout that ends the wait has already unlinked the timeouts inside it.
    if (task_.timeout_ == this) task_.timeout_ = outer_;
  }
  return ended_wait_;
}

void Timeout::expire(Timer& timer) {
  auto& timeout = static_cast<Timeout&>(timer);
  timeout.expired_ = true;
  Task& task = timeout.task_;
  if (task.state_ != Task::State::blocked) return;
  task.executive().unblock(task);
  timeout.interrupts_wait();
}

bool Timeout::interrupts_wait() {
  Timeout* timeout = this;
  while (timeout != nullptr && !timeout->expired_) timeout = timeout->outer_;
  if (timeout == nullptr) return false;
  if (Request* request = std::exchange(task_.request_, nullptr)) request->abandon();
  timeout->ended_wait_ = true;
  task_.timeout_ = timeout;
  task_.continue_at(timeout->frame_);
  return true;
}

}  // namespace lightloom::rt
