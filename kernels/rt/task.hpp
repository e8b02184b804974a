#pragma once

#include <coroutine>
#include <cstdint>

#include "lightloom/kernels/hal/memory.hpp"
#include "lightloom/kernels/hal/port.hpp"

namespace lightloom::rt {

using hal::Cycles;
class Executive;

/// A larger value is a higher priority.
using Priority = std::uint8_t;

/// The operation that a suspended task waits to complete. The executive attempts it with interrupts masked
/// once the task's charged cycles have elapsed, and again whenever `source` is woken, until it succeeds.
class Request {
 public:
  Request(const void* wake_source, const char* description) : source(wake_source), what(description) {}
  virtual bool attempt() = 0;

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

  Task(Executive& executive, const char* name, Priority priority, Cycles deadline = hal::never)
      : executive_(executive), name_(name), deadline_(deadline), priority_(priority) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  Executive& executive() const { return executive_; }
  hal::Port& port() const;
  hal::Memory memory() const;
  const hal::CostTable& costs() const;

  /// Accumulates cycles. They elapse, preemptibly, at the task's next await.
  void charge(Cycles cycles) {
    if constexpr (hal::charges_cycles) pending_cycles_ += cycles;
  }
  Cycles pending_cycles() const { return pending_cycles_; }
  [[deprecated("use pending_cycles")]] Cycles owed() const { return pending_cycles_; }
  void pay(Cycles cycles) { pending_cycles_ -= cycles; }

  /// Sets the relative deadline: the maximum time from a job's release to its end.
  void set_deadline(Cycles deadline) { deadline_ = deadline; }
  Cycles deadline() const { return deadline_; }

  const char* name() const { return name_; }
  State state() const { return state_; }
  const char* waits_for() const { return state_ == State::blocked ? request_->what : nullptr; }
  Cycles worst_response() const { return worst_response_; }
  std::uint32_t missed_deadlines() const { return missed_deadlines_; }
  const Task* next() const { return next_; }

  /// Awaitables use these to set where the task resumes, and the request that must succeed first.
  void continue_at(std::coroutine_handle<> frame) { frame_ = frame; }
  void suspend_for(Request& request) { request_ = &request; }
  void stop_out_of_frames() { state_ = State::out_of_frames; }

 private:
  friend class Executive;
  friend class CeilingLock;

  /// A lock's holder takes precedence over other tasks at the lock's ceiling.
  unsigned effective_priority() const { return 2U * priority_ + (locks_held_ > 0 ? 1U : 0U); }

  Executive& executive_;
  const char* name_;
  Task* next_ = nullptr;
  std::coroutine_handle<> frame_;
  Request* request_ = nullptr;
  Cycles pending_cycles_ = 0;
  Cycles deadline_;
  Cycles released_at_ = hal::never;
  Cycles worst_response_ = 0;
  std::uint32_t missed_deadlines_ = 0;
  Priority priority_;
  std::uint8_t locks_held_ = 0;
  State state_ = State::dormant;
  bool job_is_late_ = false;
};

/// Waits until `condition()` is true. A successful call may have side effects. See Request.
template <class Condition>
class [[nodiscard]] Until final : Request {
 public:
  Until(Task& task, const void* wake_source, const char* description, Condition condition)
      : Request(wake_source, description), task_(task), condition_(condition) {}

  bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> /*frame*/) { task_.suspend_for(*this); }
  void await_resume() const {}

 private:
  bool attempt() override { return condition_(); }

  Task& task_;
  Condition condition_;
};

struct [[nodiscard]] Spend : std::suspend_always {
  bool nothing_owed;
  bool await_ready() const { return nothing_owed; }
};

/// Lets the charged cycles elapse. Await this before accessing a register or state that tasks share.
inline Spend spend(Task& task, Cycles more = 0) {
  task.charge(more);
  return {{}, task.pending_cycles() == 0};
}

}  // namespace lightloom::rt
