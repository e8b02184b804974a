#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace lightloom::core {

/// Values under small numbers, which fit the argument of a call on the timing wheel. References stay valid.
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

  /// A place that holds a new value, or one as `release` left it, with whatever memory that owns.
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
