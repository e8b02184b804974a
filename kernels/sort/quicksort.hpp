#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "lightloom/kernels/sort/work.hpp"

namespace lightloom::sort {

/// A quicksort that finishes its smallest keys first, and can pause to release them. A range that has been
/// split too often is heap-sorted, so no input takes more than n log n steps.
template <class Key>
class Quicksort {
 public:
  /// At most 2^30 keys.
  explicit Quicksort(std::span<Key> keys) : keys_(keys.data()) {
    const auto count = static_cast<std::uint32_t>(keys.size());
    pending_[0] = {count, 2 * static_cast<std::uint32_t>(std::bit_width(count))};
  }

  bool done() const { return depth_ == 0; }

  /// Sorts until `count` more keys are in their final places, or all are, and returns those.
  std::span<Key> next_run(std::uint32_t count, Work& work) {
    const std::uint32_t first = sorted_;
    while (depth_ > 0 && sorted_ - first < count) {
      Range& range = pending_[depth_ - 1];
      const std::span<Key> keys(keys_ + sorted_, range.end - sorted_);
      ++work.loops;
      if (keys.size() > small && range.splits_left > 0) {
        pending_[depth_++] = {sorted_ + partition(keys, work), --range.splits_left};
        continue;
      }
      keys.size() > small ? heap_sort(keys, work) : insertion_sort(keys, work);
      sorted_ = range.end;
      --depth_;
    }
    return {keys_ + first, sorted_ - first};
  }

 private:
  /// It starts where the one after it in `pending_` ends.
  struct Range {
    std::uint32_t end;
    std::uint32_t splits_left;
  };
  static constexpr std::size_t small = 12;

  static void order(Key& left, Key& right, Work& work) {
    ++work.compares;
    if (!(right < left)) return;
    std::swap(left, right);
    work.moves += 2;
  }

  /// Moves `low` and `high` inwards a block at a time, past keys that are then on their proper sides. It
  /// lists a block's misplaced keys before it swaps any, so no branch depends on a comparison.
  static void partition_blocks(Key*& low, Key*& high, Key pivot, Work& work) {
    constexpr std::uint8_t block = 32;
    std::array<std::uint8_t, block> lefts;
    std::array<std::uint8_t, block> rights;
    std::size_t left_count = 0;
    std::size_t right_count = 0;
    while (high - low > 2 * block) {
      if (left_count == 0) {
        for (std::uint8_t offset = block; offset > 0; --offset) {
          lefts[left_count] = offset;
          left_count += !(low[offset] < pivot);
        }
        work.compares += block;
      }
      if (right_count == 0) {
        for (std::uint8_t offset = block; offset > 0; --offset) {
          rights[right_count] = offset;
          right_count += !(pivot < *(high - offset));
        }
        work.compares += block;
      }
      work.moves += 2 * std::min(left_count, right_count);
      while (left_count > 0 && right_count > 0)
        std::swap(low[lefts[--left_count]], *(high - rights[--right_count]));
      if (left_count == 0) low += block;
      if (right_count == 0) high -= block;
    }
  }

  /// Hoare's, on the median of three. Both scans stop at the pivot's equals, which halves a range of them.
  static std::uint32_t partition(std::span<Key> keys, Work& work) {
    Key* low = keys.data();
    Key* high = low + keys.size() - 1;
    Key& middle = keys[keys.size() / 2];
    order(*low, middle, work);
    order(middle, *high, work);
    order(*low, middle, work);
    const Key pivot = middle;
    partition_blocks(low, high, pivot, work);
    const std::ptrdiff_t gap = high - low;
    std::uint64_t swaps = 0;
    for (;; ++swaps) {
      while (*++low < pivot) {
      }
      while (pivot < *--high) {
      }
      if (low >= high) break;
      std::swap(*low, *high);
    }
    // Each step of a scan is one comparison.
    work.compares += static_cast<std::uint64_t>(gap - (high - low));
    work.moves += 2 * swaps;
    return static_cast<std::uint32_t>(low - keys.data());
  }

  static void insertion_sort(std::span<Key> keys, Work& work) {
    Work counted;
    for (std::size_t next = 1; next < keys.size(); ++next) {
      const Key key = keys[next];
      std::size_t hole = next;
      for (; hole > 0 && key < keys[hole - 1]; --hole) keys[hole] = keys[hole - 1];
      keys[hole] = key;
      counted.compares += next - hole + (hole > 0 ? 1 : 0);
      counted.moves += next - hole + 1;
    }
    work.compares += counted.compares;
    work.moves += counted.moves;
  }

  static void sift_down(std::span<Key> heap, std::size_t hole, Work& work) {
    const Key key = heap[hole];
    for (std::size_t child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
      const bool has_sibling = child + 1 < heap.size();
      if (has_sibling && heap[child] < heap[child + 1]) ++child;
      work.compares += has_sibling ? 2 : 1;
      if (!(key < heap[child])) break;
      heap[std::exchange(hole, child)] = heap[child];
      ++work.moves;
    }
    heap[hole] = key;
    ++work.moves;
  }

  static void heap_sort(std::span<Key> keys, Work& work) {
    for (std::size_t root = keys.size() / 2; root-- > 0;) sift_down(keys, root, work);
    for (std::size_t end = keys.size() - 1; end > 0; --end) {
      std::swap(keys[0], keys[end]);
      work.moves += 2;
      sift_down(keys.first(end), 0, work);
    }
  }

  Key* keys_;
  std::uint32_t sorted_ = 0;
  std::uint32_t depth_ = 1;
  std::array<Range, 64> pending_;
};

}  // namespace lightloom::sort
