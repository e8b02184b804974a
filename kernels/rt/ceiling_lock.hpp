#pragma once

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

/// The immediate priority-ceiling protocol: the holder runs at the ceiling, so a job waits for at most one
/// critical section of a lower-priority task. Release nested locks in reverse order.
class CeilingLock {
 public:
  /// `ceiling` is the highest priority of any task that takes the lock.
  explicit CeilingLock(Priority ceiling) : ceiling_(ceiling) {}

  auto acquire(Task& task) {
    return Until(task, this, "a lock", [this, &task] {
      if (held_) return false;
      held_ = true;
      saved_priority_ = task.priority_;
      if (task.priority_ < ceiling_) task.priority_ = ceiling_;
      ++task.locks_held_;
      return true;
    });
  }

  auto release(Task& task) {
    return Until(task, nullptr, "its turn", [this, &task] {
      held_ = false;
      task.priority_ = saved_priority_;
      --task.locks_held_;
      task.executive().wake(this);
      return true;
    });
  }

 private:
  Priority ceiling_;
  Priority saved_priority_ = 0;
  bool held_ = false;
};

}  // namespace lightloom::rt
