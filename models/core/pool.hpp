#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace lightloom::core {

/// An object pool addressed by small indices, which fit in the argument of a timing wheel callback.
/// References stay valid as the pool grows.
template <class T>
class Pool {
 public:
  std::uint32_t put(T value) {
    if (free_.empty()) {
      values_.push_back(std::move(value));
      return static_cast<std::uint32_t>(values_.size() - 1);
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    values_[index] = std::move(value);
    return index;
  }

  /// Allocates an entry without resetting it. A recycled entry keeps its old value and the memory that it
  /// owns.
  std::uint32_t reuse() {
    if (free_.empty()) return put({});
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  void release(std::uint64_t index) { free_.push_back(static_cast<std::uint32_t>(index)); }

  T take(std::uint64_t index) {
    release(index);
    return std::move(values_[index]);
  }

  T& operator[](std::uint64_t index) { return values_[index]; }
  const T& operator[](std::uint64_t index) const { return values_[index]; }

 private:
  std::deque<T> values_;
  std::vector<std::uint32_t> free_;
};

}  // namespace lightloom::core
