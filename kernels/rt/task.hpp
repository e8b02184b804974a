#pragma once

#include <coroutine>
#include <cstdint>

#include "lightloom/kernels/hal/memory.hpp"
#include "lightloom/kernels/hal/port.hpp"

namespace lightloom::rt {

using hal::Cycles;
class Executive;

/// Larger is more urgent.
using Priority = std::uint8_t;

/// What a suspended task wants to do. The executive attempts it with interrupts masked once the task has
/// spent its charges, and again whenever `source` changes, until it succeeds.
class Request {
 public:
  Request(const void* changes_with, const char* description) : source(changes_with), what(description) {}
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

  /// Only accumulates. The cycles pass, preemptibly, when the task next awaits anything.
  void charge(Cycles cycles) {
    if constexpr (hal::charges_cycles) owed_ += cycles;
  }
  Cycles owed() const { return owed_; }
  void pay(Cycles cycles) { owed_ -= cycles; }

  /// The longest that a job may take from its release.
  void set_deadline(Cycles deadline) { deadline_ = deadline; }
  Cycles deadline() const { return deadline_; }

  const char* name() const { return name_; }
  State state() const { return state_; }
  const char* waits_for() const { return state_ == State::blocked ? request_->what : nullptr; }
  Cycles worst_response() const { return worst_response_; }
  std::uint32_t missed_deadlines() const { return missed_deadlines_; }
  const Task* next() const { return next_; }

  /// For awaitables: where the task goes on, and what must succeed first.
  void continue_at(std::coroutine_handle<> frame) { frame_ = frame; }
  void suspend_for(Request& request) { request_ = &request; }
  void stop_out_of_frames() { state_ = State::out_of_frames; }

 private:
  friend class Executive;
  friend class CeilingLock;

  /// A lock's holder goes before another task at the lock's ceiling.
  unsigned urgency() const { return 2U * priority_ + (locks_held_ > 0 ? 1U : 0U); }

  Executive& executive_;
  const char* name_;
  Task* next_ = nullptr;
  std::coroutine_handle<> frame_;
  Request* request_ = nullptr;
  Cycles owed_ = 0;
  Cycles deadline_;
  Cycles released_at_ = hal::never;
  Cycles worst_response_ = 0;
  std::uint32_t missed_deadlines_ = 0;
  Priority priority_;
  std::uint8_t locks_held_ = 0;
  State state_ = State::dormant;
  bool job_is_late_ = false;
};

/// Awaits `condition()`, which may act when it returns true. See Request.
template <class Condition>
class [[nodiscard]] Until final : Request {
 public:
  Until(Task& task, const void* changes_with, const char* description, Condition condition)
      : Request(changes_with, description), task_(task), condition_(condition) {}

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

/// Lets the charged cycles pass. Await this before touching a register or state that tasks share.
inline Spend spend(Task& task, Cycles more = 0) {
  task.charge(more);
  return {{}, task.owed() == 0};
}

}  // namespace lightloom::rt
