#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::rt {

/// Releases one job for each signal. Signals that come while the task is busy are counted, not lost.
class Event {
 public:
  /// For handlers, which run with interrupts masked. `when` is the time that the job's deadline counts from.
  void signal(Executive& executive, Cycles when);

  /// Signals from a task.
  auto raise(Task& task) {
    return Until(task, nullptr, "its turn", [this, &task] {
      signal(task.executive(), task.port().now());
      return true;
    });
  }

  /// Ends the task's job, and starts the next on a signal.
  auto next(Task& task, const char* what = "an event") {
    return Until(task, this, what, [this, &task] { return start_job(task); });
  }

 protected:
  /// The time between signals, where it is known, dates each job of a backlog.
  Cycles period = 0;

 private:
  bool start_job(Task& task);

  Cycles oldest_signal_ = 0;
  std::uint32_t pending_ = 0;
};

/// An event that the clock signals.
class Timer : public Event {
 public:
  /// Expires `delay` cycles from now, then every `repeat` cycles unless that is 0. The timer must outlive its
  /// last expiry, or be stopped.
  auto start(Task& task, Cycles delay, Cycles repeat = 0) {
    return Until(task, nullptr, "its turn",
                 [=, this, &task] { return arm(task.executive(), task.port().now() + delay, repeat); });
  }
  /// As `start`, from an absolute time, which keeps several tasks in phase.
  auto start_at(Task& task, Cycles when, Cycles repeat = 0) {
    return Until(task, nullptr, "its turn", [=, this, &task] { return arm(task.executive(), when, repeat); });
  }
  auto stop(Task& task) { return start_at(task, hal::never); }

 private:
  friend class Executive;
  bool arm(Executive& executive, Cycles when, Cycles repeat);

  Cycles due_ = hal::never;
  Timer* next_ = nullptr;
};

}  // namespace lightloom::rt
