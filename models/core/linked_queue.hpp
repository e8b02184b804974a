#pragma once

#include <cstdint>

#include "lightloom/models/core/pool.hpp"

namespace lightloom::core {

/// A queue of a Pool's entries, linked through their member `next`. It has no storage of its own, which saves
/// a cache miss per access where there are many short queues.
class LinkedQueue {
 public:
  bool empty() const { return first_ == none; }
  std::uint32_t front() const { return first_; }

  template <class T>
  void push(Pool<T>& pool, std::uint32_t index) {
    (empty() ? first_ : pool[last_].next) = index;
    last_ = index;
  }

  /// The entry stays allocated.
  template <class T>
  std::uint32_t pop(const Pool<T>& pool) {
    const std::uint32_t index = first_;
    first_ = index == last_ ? none : pool[index].next;
    return index;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  std::uint32_t first_ = none;
  std::uint32_t last_ = none;
};

}  // namespace lightloom::core
