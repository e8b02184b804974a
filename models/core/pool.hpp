#pragma once

#include <cstdint>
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
      if (size_ % chunk_size == 0) chunks_.emplace_back().reserve(chunk_size);
      chunks_.back().push_back({std::move(value)});
      return size_++;
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    (*this)[index] = std::move(value);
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
    return std::move((*this)[index]);
  }

  T& operator[](std::uint64_t index) { return chunks_[index / chunk_size][index % chunk_size].value; }
  const T& operator[](std::uint64_t index) const {
    return chunks_[index / chunk_size][index % chunk_size].value;
  }
  /// Every index that has been handed out is below this.
  std::uint32_t size() const { return size_; }

 private:
  /// Indexing takes a shift and a mask, where std::deque would divide.
  static constexpr std::uint32_t chunk_size = 64;

  /// A std::vector<bool> could not give references to its values.
  struct Slot {
    T value;
  };

  std::vector<std::vector<Slot>> chunks_;
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> free_;
};

}  // namespace lightloom::core
