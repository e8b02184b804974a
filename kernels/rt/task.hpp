#pragma once

#include <coroutine>
#include <cstdint>

#include "lightloom/kernels/hal/memory.hpp"
#include "lightloom/kernels/rt/port.hpp"

namespace lightloom::rt {

using hal::Cycles;
class Executive;
class Timeout;

/// A larger value is a higher priority.
using Priority = std::uint8_t;

/// The operation that a suspended task waits to complete. The executive attempts it with interrupts masked
/// once the task's charged cycles have elapsed, and again whenever `source` is woken, until it succeeds.
class Request {
 public:
  Request(const void* wake_source, const char* description) : source(wake_source), what(description) {}
  virtual bool attempt() = 0;
  /// Called, with interrupts masked, if a timeout ends the wait.
  virtual void abandon() {}

  const void* source;
  const char* what;  ///< Completes "waits for ..." in a stall report.

 protected:
  ~Request() = default;
};

/// A task's control block, which the caller owns. A job of the task runs from a release (see Event and
/// Timer) until the task awaits its next release or ends.
class Task {
 public:
  enum class State : std::uint8_t { dormant, ready, blocked, finished, out_of_frames };

  Task(Executive& executive, const char* name, Priority priority, Cycles deadline = hal::never);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  Executive& executive() const { return executive_; }
  Port& port() const { return port_; }
  hal::Memory memory() const { return memory_; }
  [[gnu::pure]] const hal::CostTable& costs() const;

  /// Accumulates cycles. They elapse, preemptibly, at the task's next await.
  void charge(Cycles cycles) {
    if constexpr (hal::charges_cycles) pending_cycles_ += cycles;
  }
  /// Charges for one use of a lock, a queue, an event or a timer.
  void charge_service() { charge(costs().service); }
  Cycles pending_cycles() const { return hal::charges_cycles ? pending_cycles_ : 0; }
  [[deprecated("use pending_cycles")]] Cycles owed() const { return pending_cycles_; }
  void pay(Cycles cycles) { pending_cycles_ -= cycles; }

  /// Sets the relative deadline: the maximum time from a job's release to its end.
  void set_deadline(Cycles deadline) { deadline_ = deadline; }
  Cycles deadline() const { return deadline_; }

  const char* name() const { return name_; }
  /// Tasks are numbered from 0 in the order of their construction, modulo 256.
  std::uint8_t number() const { return number_; }
  State state() const { return state_; }
  const char* waits_for() const { return state_ == State::blocked ? waits_for_ : nullptr; }
  Cycles worst_response() const { return worst_response_; }
  std::uint32_t missed_deadlines() const { return missed_deadlines_; }
  const Task* next() const { return next_; }

  // For awaitables.

  /// Sets where the task resumes.
  void continue_at(std::coroutine_handle<> frame) {
    if (state_ != State::out_of_frames) frame_ = frame;
  }
  /// Sets the request that must succeed before the task resumes.
  void suspend_for(Request& request) { request_ = &request; }
  /// Implements `await_ready` for a request: returns true if it is done and the task may continue.
  bool submit(Request& request) {
    if constexpr (!hal::charges_cycles) return attempt_now(request);
    suspend_for(request);
    return false;
  }
  /// Blocks the task for a request whose attempt has just failed. Call it with interrupts masked.
  void wait_for(Request& request);
  /// Ends an operation that masked interrupts. If the task must now suspend, this returns false, and
  /// interrupts stay masked until its coroutine has returned to the executive.
  bool keeps_processor();
  void stop_out_of_frames() {
    state_ = State::out_of_frames;
    frame_ = {};
  }

 private:
  friend class Executive;
  friend class CeilingLock;
  friend class Event;
  friend class Timeout;

  bool attempt_now(Request& request);

  // The members that an interrupt uses come first, where the short Thumb encodings reach them.
  /// Twice the priority, plus 1 while the task holds a lock: it then precedes other tasks at the ceiling.
  std::uint16_t rank_;
  State state_ = State::dormant;
  bool job_is_late_ = false;
  std::uint8_t number_;
  std::uint32_t missed_deadlines_ = 0;
  Task* next_in_queue_ = nullptr;  ///< Among the ready tasks, or the tasks that wait for one event.
  std::coroutine_handle<> frame_;
  Request* request_ = nullptr;
  const char* name_;
  Cycles released_at_ = hal::never;
  Cycles deadline_;
  Cycles worst_response_ = 0;
  Timeout* timeout_ = nullptr;  ///< The innermost one.
  Task** queue_ = nullptr;      ///< The queue of the event that the task waits for.
  const char* waits_for_ = nullptr;
  Executive& executive_;
  Port& port_;
  hal::Memory memory_;
  Task* next_ = nullptr;
  Cycles pending_cycles_ = 0;
};

/// Waits until `condition()` is true. A successful call may have side effects. See Request.
template <class Condition>
class [[nodiscard]] Until final : Request {
 public:
  Until(Task& task, const void* wake_source, const char* description, Condition condition)
      : Request(wake_source, description), task_(task), condition_(condition) {}

  bool await_ready() { return task_.submit(*this); }
  void await_suspend(std::coroutine_handle<> /*frame*/) const {}
  void await_resume() const {}

 private:
  bool attempt() override { return condition_(); }

  Task& task_;
  Condition condition_;
};

/// On a real processor no charged cycles are pending, so an operation that cannot fail needs no Request.
template <class Operation>
struct [[nodiscard]] Masked : std::suspend_always {
  Task& task;
  Operation operation;

  [[gnu::always_inline]] bool await_ready() const {
    Task& caller = task;
    const Operation call = operation;
    caller.port().mask_interrupts();
    call();
    return caller.keeps_processor();
  }
};

/// An awaitable that calls `operation` with interrupts masked, once the task's charged cycles have elapsed.
template <class Operation>
[[gnu::always_inline]] inline auto atomically(Task& task, Operation operation) {
  if constexpr (hal::charges_cycles) {
    return Until(task, nullptr, "its turn", [operation] {
      operation();
      return true;
    });
  } else {
    return Masked<Operation>{{}, task, operation};
  }
}

struct [[nodiscard]] Spend : std::suspend_always {
  bool nothing_owed;
  bool await_ready() const { return !hal::charges_cycles || nothing_owed; }
};

/// Lets the charged cycles elapse. Await this before accessing a register or state that tasks share.
inline Spend spend(Task& task, Cycles more = 0) {
  task.charge(more);
  return {{}, task.pending_cycles() == 0};
}

}  // namespace lightloom::rt
