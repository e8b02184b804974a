#pragma once

#include <array>
#include <cstddef>

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

/// A FIFO queue between tasks. `push` blocks while the queue is full, and `pop` while it is empty.
template <class T, std::size_t Capacity>
class Queue {
 public:
  auto push(Task& task, T item) {
    return Until(task, this, "space in a queue", [this, &task, item] {
      if (size_ == Capacity) return false;
      items_[(head_ + size_++) % Capacity] = item;
      task.executive().wake(this);
      return true;
    });
  }

  auto pop(Task& task, T& item) {
    return Until(task, this, "an item in a queue", [this, &task, &item] {
      if (size_ == 0) return false;
      item = items_[head_];
      head_ = (head_ + 1) % Capacity;
      --size_;
      task.executive().wake(this);
      return true;
    });
  }

  std::size_t size() const { return size_; }

 private:
  std::array<T, Capacity> items_{};
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace lightloom::rt
