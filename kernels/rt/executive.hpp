#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "lightloom/kernels/rt/arena.hpp"
#include "lightloom/kernels/rt/event.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::rt {

/// The priority at which a workload's kernel runs. Users' tasks go above or below it.
inline constexpr Priority kernel_priority = 128;

/// Callbacks for tracing. They are called with interrupts masked.
class TraceHooks {
 public:
  virtual void released(const Task& /*task*/) {}
  /// `task` is null when the processor goes idle.
  virtual void switched_to(const Task* /*task*/) {}
  virtual void completed(const Task& /*task*/, Cycles /*response*/) {}
  virtual void missed_deadline(const Task& /*task*/) {}

 protected:
  ~TraceHooks() = default;
};

/// A fixed-priority preemptive scheduler, one per node. Tasks of equal priority do not preempt each other.
class Executive {
 public:
  /// `frames` must lie inside `memory` if routines send or receive their local variables.
  Executive(hal::Port& port, hal::Memory memory, std::span<std::byte> frames, const hal::CostTable& costs)
      : port_(port), memory_(memory), costs_(costs), arena_(frames) {}

  /// Makes `task` ready to run `body`. Call before the first dispatch. The frame is never freed.
  void start(Task& task, Routine body);
  void set_hooks(TraceHooks* hooks) { hooks_ = hooks; }

  /// Signalled by the network interface's interrupt.
  Event& event(hal::Irq irq) { return irq_events_[static_cast<std::size_t>(irq)]; }

  hal::Port& port() const { return port_; }
  hal::Memory memory() const { return memory_; }
  const hal::CostTable& costs() const { return costs_; }
  Arena& arena() { return arena_; }
  const Task* first_task() const { return tasks_; }

  // For ports, with interrupts masked.

  /// Handles every interrupt: signals events and timers, and checks for missed deadlines.
  void handle_interrupt();
  /// Runs tasks of higher priority than the interrupted task until none is ready.
  void dispatch();
  /// Picks the task to run; null if none is ready. A port that simulates time uses this and `step`.
  Task* choose();
  /// Runs a task up to its next await. The task must have no charged cycles pending.
  void step(Task& task);

  // For awaitables, with interrupts masked.

  /// Retries the requests that wait on `source`, highest priority first.
  void wake(const void* source);
  void begin_job(Task& task, Cycles released_at);
  void end_job(Task& task);
  void reschedule(Timer& timer, Cycles due);

 private:
  Task* highest_priority() const;
  void switch_to(Task* task);
  void attempt(Task& task);
  void check_deadline(Task& task, Cycles now);

  hal::Port& port_;
  hal::Memory memory_;
  const hal::CostTable& costs_;
  Arena arena_;
  TraceHooks* hooks_ = nullptr;
  Task* tasks_ = nullptr;
  Task* current_ = nullptr;
  Task* executing_ = nullptr;
  Timer* timers_ = nullptr;
  std::array<Event, hal::irq_count> irq_events_;
};

}  // namespace lightloom::rt
