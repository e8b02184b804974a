#pragma once

#include <coroutine>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "lightloom/kernels/rt/task.hpp"

namespace lightloom::rt {

/// A coroutine that a task runs or awaits. Its first parameter is the Task, or it is a member of a class
/// with a `task()` function. Control always returns through the executive, so calls take no stack.
class [[nodiscard]] Routine {
 public:
  class Frame;

  Routine() = default;
  Routine(std::coroutine_handle<> handle, Frame& frame) : handle_(handle), frame_(&frame) {}
  Routine(Routine&& other) noexcept : handle_(std::exchange(other.handle_, {})), frame_(other.frame_) {}
  Routine& operator=(Routine&&) = delete;
  ~Routine() {
    if (handle_) handle_.destroy();
  }

  /// Transfers ownership of the frame. Returns null if the arena was full.
  std::coroutine_handle<> release() { return std::exchange(handle_, {}); }

  bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> caller);
  void await_resume() const {}

 private:
  std::coroutine_handle<> handle_;
  Frame* frame_ = nullptr;
};

/// A task's body.
using Kernel = Routine (*)(Task&);

class Routine::Frame {
 public:
  explicit Frame(Task& task) : task_(task) {}

  static Routine get_return_object_on_allocation_failure() { return {}; }
  /// Always suspends, but firmware hides that from the compiler. GCC 12 would otherwise inline the start of
  /// the body into its caller, and GDB would then misplace every breakpoint in the body.
  struct Start : std::suspend_always {
    [[gnu::always_inline]] bool await_ready() const {
      bool ready = false;
      if constexpr (!hal::charges_cycles) asm("" : "+r"(ready));
      return ready;
    }
  };
  Start initial_suspend() const { return {}; }
  std::suspend_always final_suspend() const noexcept {
    task_.continue_at(caller_);
    return {};
  }
  void return_void() const {}
  /// The native port defines this. Firmware has no exceptions, and never calls it.
  void unhandled_exception() const;

 protected:
  /// Stops the task when the arena is full.
  static void* allocate(Task& task, std::size_t bytes);
  static void release(void* frame);

 private:
  friend class Routine;
  Task& task_;
  std::coroutine_handle<> caller_;
};

inline void Routine::await_suspend(std::coroutine_handle<> caller) {
  if (!handle_) return;
  frame_->caller_ = caller;
  frame_->task_.continue_at(handle_);
}

template <class Owner, class... Arguments>
class FrameOf : public Routine::Frame {
 public:
  explicit FrameOf(Owner& owner, const Arguments&... /*arguments*/) : Frame(task_of(owner)) {}

  static void* operator new(std::size_t bytes, Owner& owner, const Arguments&... /*arguments*/) noexcept {
    return allocate(task_of(owner), bytes);
  }
  static void operator delete(void* frame) { release(frame); }

  Routine get_return_object() { return {std::coroutine_handle<FrameOf>::from_promise(*this), *this}; }

 private:
  static Task& task_of(Owner& owner) {
    if constexpr (std::is_same_v<Owner, Task>) {
      return owner;
    } else {
      return owner.task();
    }
  }
};

}  // namespace lightloom::rt

template <class Owner, class... Arguments>
struct std::coroutine_traits<lightloom::rt::Routine, Owner&, Arguments...> {
  using promise_type = lightloom::rt::FrameOf<Owner, Arguments...>;
};
