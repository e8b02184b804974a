#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::rt {

/// Releases one job per signal. Signals that arrive while the task is busy are counted, not lost.
class Event {
 public:
  /// Signals from an interrupt handler. `when` is the job's release time.
  void signal(Executive& executive, Cycles when);

  /// Signals from a task.
  auto raise(Task& task) {
    task.charge_service();
    return atomically(task, [this, &task] { signal(task.executive(), task.port().now()); });
  }

  /// Ends the task's current job, and starts the next job when the event is signalled.
  auto next(Task& task, const char* what = "an event") {
    if constexpr (hal::charges_cycles) {
      if (task.released_at_ != hal::never) task.charge(task.costs().suspend);
      return atomically(task, [this, &task, what] { start_job_or_wait(task, what); });
    } else {
      return Next{{}, *this, task, what};
    }
  }

 protected:
  /// The time between signals, if known. It determines the release time of each backlogged job.
  Cycles period = 0;

 private:
  friend class Executive;

  /// Every job ends here, so this takes fewer steps than `atomically`.
  struct [[nodiscard]] Next : std::suspend_always {
    Event& event;
    Task& task;
    const char* what;
    [[gnu::always_inline]] bool await_ready() const { return event.start_job_or_wait(task, what); }
  };

  bool start_job_or_wait(Task& task, const char* what);

  Task* waiters_ = nullptr;
  std::uint32_t pending_ = 0;
  Cycles oldest_signal_ = 0;
};

/// An event that the clock signals. It disarms itself when it is destroyed, and a copy starts disarmed.
class Timer : public Event {
 public:
  Timer() = default;
  // NOLINTBEGIN(bugprone-copy-constructor-init,bugprone-unhandled-self-assignment): nothing is copied.
  Timer(const Timer& /*other*/) : Event() {}
  Timer& operator=(const Timer& /*other*/) {
    disarm();
    return *this;
  }
  // NOLINTEND(bugprone-copy-constructor-init,bugprone-unhandled-self-assignment)
  ~Timer() { disarm(); }

  /// Expires `delay` cycles from now, then every `repeat` cycles unless that is 0.
  auto start(Task& task, Cycles delay, Cycles repeat = 0) {
    task.charge_service();
    return atomically(
        task, [=, this, &task] { arm(task.executive(), hal::after(task.port().now(), delay), repeat); });
  }
  /// Like `start`, but at an absolute time, which keeps several tasks in phase.
  auto start_at(Task& task, Cycles when, Cycles repeat = 0) {
    task.charge_service();
    return atomically(task, [=, this, &task] { arm(task.executive(), when, repeat); });
  }
  auto stop(Task& task) { return start_at(task, hal::never); }

 private:
  friend class Executive;
  friend class Timeout;

  void arm(Executive& executive, Cycles when, Cycles repeat);
  void disarm();

  Cycles due_ = hal::never;
  Timer* next_ = nullptr;
  Executive* executive_ = nullptr;  ///< Set while the timer is armed.
  void (*on_expiry_)(Timer&) = nullptr;
};

}  // namespace lightloom::rt
