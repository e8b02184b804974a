#pragma once

#include <algorithm>

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

/// The immediate priority-ceiling protocol: the holder runs at the ceiling, so a job waits for at most one
/// critical section of a lower-priority task. Release nested locks in reverse order.
class CeilingLock {
 public:
  /// `ceiling` is the highest priority of any task that takes the lock.
  explicit CeilingLock(Priority ceiling) : ceiling_(ceiling) {}

  auto acquire(Task& task) {
    task.charge_service();
    return Until(task, this, "a lock", [this, &task] {
      if (held_) return false;
      held_ = true;
      saved_rank_ = task.rank_;
      task.executive().set_rank(task, std::max<unsigned>(task.rank_, 2U * ceiling_) | 1U);
      return true;
    });
  }

  auto release(Task& task) {
    task.charge_service();
    return atomically(task, [this, &task] {
      held_ = false;
      task.executive().set_rank(task, saved_rank_);
      task.executive().wake(this);
    });
  }

 private:
  std::uint16_t saved_rank_ = 0;
  Priority ceiling_;
  bool held_ = false;
};

}  // namespace lightloom::rt
