#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <span>

#include "lightloom/kernels/rt/arena.hpp"
#include "lightloom/kernels/rt/event.hpp"
#include "lightloom/kernels/rt/routine.hpp"
#include "lightloom/kernels/rt/timeout.hpp"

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

/// Handles one of the user's interrupt lines. It may call Event::signal and Queue::try_push, and cannot wait.
class InterruptHandler {
 public:
  /// `native_cycles` is what one call of `handle` costs in a native run.
  explicit InterruptHandler(std::uint32_t native_cycles = 0) : cycles(native_cycles) {}
  virtual void handle(Executive& executive) = 0;

  const std::uint32_t cycles;

 protected:
  ~InterruptHandler() = default;
};

/// A fixed-priority preemptive scheduler, one per node. Tasks of equal priority do not preempt each other.
class Executive {
 public:
  /// `frames` must lie inside `memory` if routines send or receive their local variables.
  Executive(hal::Port& port, hal::Memory memory, std::span<std::byte> frames, const hal::CostTable& costs)
      : costs_(&costs) {
    initialise(port, memory, frames);
  }
  /// For a firmware port, whose executive is a zeroed global until `initialise` is called.
  constexpr Executive() = default;
  void initialise(hal::Port& port, hal::Memory memory, std::span<std::byte> frames) {
    port_ = &static_cast<Port&>(port);
    memory_ = memory;
    std::construct_at(&arena_, frames);
  }
  Executive(const Executive&) = delete;
  Executive& operator=(const Executive&) = delete;
#ifndef __ARM_ARCH_7M__
  /// On the host, a timer may outlive its executive.
  ~Executive();
#endif

  /// Makes `task` ready to run `body`. Call it before the first dispatch, or from a task, which keeps the
  /// processor until its next await. The frame is never freed.
  void start(Task& task, Routine body);
  /// Hooks take interrupts off their fast path.
  void set_hooks(TraceHooks* hooks) {
    hooks_ = hooks;
    watched_sources_ = hooks != nullptr || blocked_requests_ != 0 ? all_sources : 0;
  }

  /// Signalled by the network interface's interrupt.
  Event& event(hal::Irq irq) { return irq_events_[static_cast<std::size_t>(irq)]; }
  /// Enables one of the network interface's interrupts. Call it from a task.
  void enable(hal::Irq irq);
  /// Enables an interrupt line, from hal::first_user_line up to hal::line_count, or disables it if `handler`
  /// is null. Returns false for any other line.
  bool attach(std::uint32_t line, InterruptHandler* handler) { return attach(line, {handler, nullptr}); }
  /// Makes a line signal `event` with no handler, which releases the task soonest.
  bool attach(std::uint32_t line, Event& event) { return attach(line, {nullptr, &event}); }

  Port& port() const { return *port_; }
  hal::Memory memory() const { return memory_; }
  const hal::CostTable& costs() const { return costs_ != nullptr ? *costs_ : hal::cortex_m3_costs; }
  Arena& arena() { return arena_; }
  const Arena& arena() const { return arena_; }
  const Task* first_task() const { return tasks_; }

  // For ports, with interrupts masked.

  /// Handles the NIC's and the alarm's interrupts together, and checks every task for a missed deadline.
  void handle_interrupt();
  void handle_nic_interrupt();
  void handle_alarm();
  /// Returns the native cycles of the line's handler.
  std::uint32_t handle_user_interrupt(std::uint32_t line);
  /// Finds the jobs that are late because they are starved or blocked, and so have not ended.
  void check_deadlines();

  /// The task whose code is running or has been interrupted; null if there is none.
  Task* executing() const { return executing_; }
  /// Runs tasks of higher priority than the interrupted task until none is ready.
  void dispatch() { dispatch_above(executing_); }
  void dispatch_above(Task* interrupted);
  /// `dispatch_above(nullptr)` for a port's idle loop, which is quicker if no task is ready.
  void dispatch_or_idle();
  /// For a port that resumes a released task straight from the handler: returns the task's coroutine, or null
  /// if the interrupted task continues. Once the coroutine has suspended, call `dispatch_above`.
  void* preempt();
  /// Each does the work of its `handle_` function and of `preempt` in the usual case, in which one waiting
  /// task becomes the most urgent. In any other case it changes nothing, and returns null.
  void* preempt_for_nic();
  void* preempt_for_alarm();
  void* preempt_for_user(std::uint32_t line);
  /// Picks the task to run; null if none is ready. A port that simulates time uses this and `step`.
  Task* choose();
  /// Runs a task up to its next await. The task must have no charged cycles pending.
  void step(Task& task);

  // For awaitables, with interrupts masked.

  /// Retries the requests that wait on `source`, highest priority first.
  void wake(const void* source) {
    if (is_watched(source)) retry_requests(source);
  }
  void begin_job(Task& task, Cycles released_at);
  void end_job(Task& task);
  void reschedule(Timer& timer, Cycles due);

 private:
  friend class CeilingLock;
  friend class Event;
  friend class Task;
  friend class Timeout;

  struct Line {
    InterruptHandler* handler;
    Event* event;
  };
  static constexpr std::uint32_t all_sources = ~0U;

  bool attach(std::uint32_t number, Line line);
  static unsigned bit_of(const void* source) { return reinterpret_cast<std::uintptr_t>(source) / 8 % 32; }
  [[gnu::always_inline]] bool is_watched(const void* source) const {
    return (watched_sources_ >> bit_of(source) & 1U) != 0;
  }
  static void enqueue(Task** queue, Task& task, unsigned min_rank_ahead);
  static bool dequeue(Task** queue, Task& task);
  void make_ready(Task& task);
  bool waiter_preempts(const Event& event) const;
  void* run_waiter(Event& event, Cycles when);
  void record_response(Task& task);
  void report_job(Task& task, Cycles response);
  bool block(Task& task, const char* what);
  void unblock(Task& task);
  void set_rank(Task& task, unsigned rank);
  void switch_to(Task* task);
  void resume(Task& task);
  void forget_request();
  void retry_requests(const void* source);
  static void insert(Timer** link, Timer& timer, Cycles due);
  void advance(Timer& timer);
  void update_alarm();
  void miss_deadline(Task& task);

  // An interrupt writes the three task pointers. Kept apart, they take three pipelined stores and no STRD.
  Task* ready_ = nullptr;  ///< By rank, and then in order of arrival. It includes the running task.
  Timer* timers_ = nullptr;
  Task* executing_ = nullptr;
  /// A Bloom filter of the sources that blocked requests wait on. It lets a signal skip the search for them.
  std::uint32_t watched_sources_ = 0;
  Task* current_ = nullptr;  ///< The task that traces show as running.
  TraceHooks* hooks_ = nullptr;
  std::array<Event, hal::irq_count> irq_events_;
  Task* tasks_ = nullptr;
  std::uint32_t blocked_requests_ = 0;
  /// Set by the first timeout, so that an image without timeouts does not link their code.
  bool (*timeout_check_)(Timeout&) = nullptr;
  std::array<Line, hal::line_count - hal::first_user_line> lines_{};
  std::uint8_t task_count_ = 0;
  Port* port_ = nullptr;
  hal::Memory memory_{nullptr};
  const hal::CostTable* costs_ = nullptr;
  Arena arena_{std::span<std::byte>()};
};

}  // namespace lightloom::rt

#include "lightloom/kernels/rt/executive_inline.hpp"
