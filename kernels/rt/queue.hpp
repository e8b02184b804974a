#pragma once

#include <array>
#include <cstddef>

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

/// A FIFO queue between tasks and interrupt handlers. `push` blocks while the queue is full, and `pop` while
/// it is empty.
template <class T, std::size_t Capacity>
class Queue {
 public:
  auto push(Task& task, T item) {
    task.charge_service();
    return Until(task, this, "space in a queue",
                 [this, &task, item] { return try_push(task.executive(), item); });
  }

  auto pop(Task& task, T& item) {
    task.charge_service();
    return Until(task, this, "an item in a queue",
                 [this, &task, &item] { return try_pop(task.executive(), item); });
  }

  /// For an interrupt handler. Returns false if the queue is full.
  bool try_push(Executive& executive, const T& item) {
    if (size_ == Capacity) return false;
    items_[(head_ + size_++) % Capacity] = item;
    executive.wake(this);
    return true;
  }

  /// For an interrupt handler. Returns false if the queue is empty.
  bool try_pop(Executive& executive, T& item) {
    if (size_ == 0) return false;
    item = items_[head_];
    head_ = (head_ + 1) % Capacity;
    --size_;
    executive.wake(this);
    return true;
  }

  std::size_t size() const { return size_; }

 private:
  std::array<T, Capacity> items_{};
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace lightloom::rt
