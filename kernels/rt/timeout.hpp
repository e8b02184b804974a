#pragma once

#include <coroutine>
#include <type_traits>
#include <utility>

#include "lightloom/kernels/rt/event.hpp"

namespace lightloom::rt {

/// The state of one `within`. Once it has expired, the task resumes after that await instead of blocking.
class Timeout : Timer {
 public:
  Timeout(Task& task, Cycles limit) : task_(task), limit_(limit) {}

 protected:
  /// `frame` is the coroutine that awaits.
  void begin(std::coroutine_handle<> frame);
  /// Returns true if the timeout ended the wait.
  bool end();
  ~Timeout() { end(); }

 private:
  friend class Executive;

  static void expire(Timer& timer);
  /// Abandons the task's wait, if this timeout or an enclosing one has expired.
  bool interrupts_wait();

  Task& task_;
  Cycles limit_;
  std::coroutine_handle<> frame_;  ///< Set from `begin` to `end`.
  Timeout* outer_ = nullptr;
  bool expired_ = false;
  bool ended_wait_ = false;
};

template <class Wait>
class [[nodiscard]] Within final : Timeout {
 public:
  Within(Task& task, Cycles limit, Wait wait) : Timeout(task, limit), wait_(std::move(wait)) {}

  bool await_ready() const { return false; }
  bool await_suspend(std::coroutine_handle<> frame) {
    begin(frame);
    if (wait_.await_ready()) return false;
    wait_.await_suspend(frame);
    return true;
  }
  auto await_resume() {
    using Result = decltype(wait_.await_resume());
    if constexpr (std::is_void_v<Result>) {
      return !end();
    } else {
      return end() ? Result::timed_out : wait_.await_resume();
    }
  }

 private:
  Wait wait_;
};

/// Gives any wait or routine a timeout: `co_await within(task, 1000, queue.pop(task, item))`. The result is
/// false, or `timed_out` for a wait that has a status, if the task was blocked `limit` cycles after the call
/// or blocked later. A routine that times out is destroyed, but keeps any lock that it holds.
template <class Wait>
Within<Wait> within(Task& task, Cycles limit, Wait wait) {
  return {task, limit, std::move(wait)};
}

}  // namespace lightloom::rt
