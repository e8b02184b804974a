#pragma once

#include <cstdint>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::rt {

/// Releases one job per signal. Signals that arrive while the task is busy are counted, not lost.
class Event {
 public:
  /// Signals from an interrupt handler, with interrupts masked. `when` is the job's release time.
  void signal(Executive& executive, Cycles when);

  /// Signals from a task.
  auto raise(Task& task) {
    return Until(task, nullptr, "its turn", [this, &task] {
      signal(task.executive(), task.port().now());
      return true;
    });
  }

  /// Ends the task's current job, and starts the next job when the event is signalled.
  auto next(Task& task, const char* what = "an event") {
    return Until(task, this, what, [this, &task] { return start_job(task); });
  }

 protected:
  /// The time between signals, if known. It determines the release time of each backlogged job.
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
  /// Like `start`, but at an absolute time, which keeps several tasks in phase.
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
